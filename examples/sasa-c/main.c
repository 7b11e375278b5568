/* The command: areas INPUT OUTPUT POINTS */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int sasa(int64_t n, const double *xyz, const double *radii, double probe, int points, double *areas);

/* Reads one value: its kind, its rank, its extents, and then its numbers. */
static void *next(FILE *file, int64_t *count) {
    int64_t head[2], extent;
    if (fread(head, 8, 2, file) != 2) exit(1);
    for (*count = 1; head[1]-- && fread(&extent, 8, 1, file);) *count *= extent;
    void *numbers = malloc(8 * *count);
    if (fread(numbers, 8, *count, file) != (size_t)*count) exit(1);
    return numbers;
}

static int64_t now(void) {
    struct timespec t;
    timespec_get(&t, TIME_UTC);
    return t.tv_sec * INT64_C(1000000000) + t.tv_nsec;
}

int main(int argc, char **argv) {
    if (argc != 4) return 1;
    FILE *input = fopen(argv[1], "rb"), *output = fopen(argv[2], "wb");
    int64_t coordinates, n, one;
    double *xyz = next(input, &coordinates), *radii = next(input, &n), *probe = next(input, &one);
    double *areas = malloc(8 * n);

    int64_t before = now();
    if (coordinates != 3 * n || sasa(n, xyz, radii, *probe, atoi(argv[3]), areas)) return 65; /* refused */
    int64_t after = now();

    fwrite((int64_t[]){1, 1, n}, 8, 3, output); /* reals, rank 1, n of them */
    fwrite(areas, 8, n, output);
    fwrite((int64_t[]){before, after}, 8, 2, output);
    return fclose(output) != 0;
}
