# Maps a function over two jobs with the Slurm template that batchtools ships, and kills a third.
library(batchtools)
check <- function(what, holds) cat(if (isTRUE(holds)) "ok  " else "FAIL", what, "\n")

registry <- makeRegistry("registry", conf.file = NA)
Sys.chmod(list.dirs("registry"), "777") # the jobs have another uid, and batchtools ignores the umask
registry$cluster.functions <- makeClusterFunctionsSlurm("slurm-simple", array.jobs = FALSE)
batchMap(function(x) if (x == 0) Sys.sleep(600) else c(x^2, nzchar(Sys.getenv("SLURM_JOB_ID"))), x = c(3, 4, 0))
submitJobs(resources = list(walltime = 300, memory = 1024, ncpus = 1))

finished <- waitForJobs(1:2, sleep = 3, timeout = 180)
check("a map over two jobs", finished && identical(unlist(reduceResultsList(1:2)), c(9, 1, 16, 1)))
check("a job that is listed and killed", identical(findOnSystem(3)$job.id, 3L) && killJobs(3)$killed)
