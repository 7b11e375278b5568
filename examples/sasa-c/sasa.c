/* Shrake and Rupley's method: an atom's area is the share of its sphere's points that no other sphere covers. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#define PI 3.14159265358979323846

typedef struct { double x; int64_t atom; } Place;

static int by_x(const void *a, const void *b) {
    double first = ((const Place *)a)->x, second = ((const Place *)b)->x;
    return (first > second) - (first < second);
}

static double squared(double x, double y, double z) { return x * x + y * y + z * z; }

/* Fills areas[n] and returns 0, or returns 1 if the input is invalid. */
int sasa(int64_t n, const double *xyz, const double *radii, double probe, int points, double *areas) {
    double largest = 0;
    if (!(isfinite(probe) && probe >= 0)) return 1;
    for (int64_t i = 0; i < n; i++) {
        if (!(isfinite(xyz[3 * i] + xyz[3 * i + 1] + xyz[3 * i + 2] + radii[i]) && radii[i] >= 0)) return 1;
        largest = fmax(largest, radii[i] + probe);
    }
    double (*unit)[3] = malloc(points * sizeof *unit); /* a golden spiral, which spreads points evenly */
    for (int k = 0; k < points; k++) {
        double z = 1 - (2 * k + 1.0) / points, ring = sqrt(1 - z * z), turn = k * PI * (3 - sqrt(5));
        unit[k][0] = ring * cos(turn), unit[k][1] = ring * sin(turn), unit[k][2] = z;
    }
    Place *order = malloc(n * sizeof *order); /* sorted by x, so that only a slab is searched for neighbours */
    for (int64_t i = 0; i < n; i++) order[i] = (Place){xyz[3 * i], i};
    qsort(order, n, sizeof *order, by_x);

    double (*near)[4] = malloc(n * sizeof *near); /* each neighbour's offset and squared radius */
    for (int64_t place = 0, first = 0; place < n; place++) {
        int64_t i = order[place].atom, count = 0, last = 0;
        double r = radii[i] + probe;
        int exposed = 0, has_earlier_twin = 0;
        while (order[first].x < order[place].x - 2 * largest) first++;
        for (int64_t other = first; other < n && order[other].x <= order[place].x + 2 * largest; other++) {
            int64_t j = order[other].atom;
            double x = xyz[3 * j] - xyz[3 * i], y = xyz[3 * j + 1] - xyz[3 * i + 1], z = xyz[3 * j + 2] - xyz[3 * i + 2];
            double s = radii[j] + probe, apart = squared(x, y, z);
            if (apart == 0 && s == r) {
                has_earlier_twin |= j < i; /* of identical spheres, the first keeps the area */
            } else if (apart < (r + s) * (r + s)) {
                near[count][0] = x, near[count][1] = y, near[count][2] = z, near[count++][3] = s * s;
            }
        }
        for (int k = 0; k < points && !has_earlier_twin; k++) {
            int64_t tried = 0; /* starting with the neighbour that covered the last point */
            for (; tried < count; tried++, last = last + 1 < count ? last + 1 : 0) {
                const double *u = unit[k], *c = near[last];
                if (squared(r * u[0] - c[0], r * u[1] - c[1], r * u[2] - c[2]) < c[3]) break;
            }
            exposed += tried == count;
        }
        areas[i] = 4 * PI * r * r * exposed / points;
    }
    free(unit), free(order), free(near);
    return 0;
}
