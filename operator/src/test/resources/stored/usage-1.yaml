apiVersion: v1
kind: ConfigMap
metadata: {name: fairlead-usage, namespace: fairlead}
data: {format: "1", writer: 6f1c2a0e-5d3b-4c57-9a41-0b8e7d2f3c19}
binaryData:
  value.json.gz: H4sIAAAAAAACA22Py2rDMBBF/2XWqi07uKXaheBlSmmaVehCloQzVJZcPRbB6N8r1YGaUu3mijn3zALiyt2o5NkE1MCaZ3p/BFw0Bs0I7AIR5UNTt/BBwKsQtJLAlp+0rZvNVpsISCX4Tcl3e0St0W+ZXcFy761AHtCa/HlZgAthownAYL7ePAoPBD7R5Ao4n/q3PE1qGpTLM9coVA6iXw2GUlEUnyitOgKjU74e5wjskVY0JbKlC/wFv+yP/el1f+i39CGilv4//K7A8vFf1pfcWDdx/UdgV3W5EHCarQvr/v2eetUukil9A82JNJRyAQAA
