<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.fairlead</groupId>
    <artifactId>fairlead</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>fairlead-translation</artifactId>
  <description>Kubernetes resources into the scheduler's model, as pure functions</description>

  <dependencies>
    <dependency>
      <groupId>dev.fairlead</groupId>
      <artifactId>fairlead-agent-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fairlead</groupId>
      <artifactId>fairlead-crds</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-yaml</artifactId>
    </dependency>
  </dependencies>
</project>
