/* Sums the ranks, and counts their hosts. With an argument, the last rank dies while the others wait for it. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    int rank, size, sum, length, hosts = 0;
    char own[MPI_MAX_PROCESSOR_NAME] = "";
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Get_processor_name(own, &length);

    char names[size][MPI_MAX_PROCESSOR_NAME];
    MPI_Allgather(own, sizeof own, MPI_CHAR, names, sizeof own, MPI_CHAR, MPI_COMM_WORLD);
    for (int i = 0; i < size; i++) {
        hosts += i == 0 || strcmp(names[i], names[i - 1]) != 0;
    }
    if (argc > 1 && rank == size - 1) {
        printf("rank %d dies\n", rank);
        fflush(stdout);
        raise(SIGKILL);
    }
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    printf("result rank %d of %d, sum %d, on %d hosts\n", rank, size, sum, hosts);
    return MPI_Finalize();
}
