/* subjects INPUT OUTPUT MODE: a program for each kind of argument and result, and the toy method with each fault. */
#include <math.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define IS(name) !strcmp(mode, name)
#define HEAD(...) fwrite((int64_t[]){__VA_ARGS__}, 1, sizeof((int64_t[]){__VA_ARGS__}), out)

typedef struct { int64_t kind, rank, extents[4], count; union { double *reals; int64_t *whole; }; } Value;
static FILE *in, *out;
static const char *mode;
static uint64_t state;

static Value next(void) {
    Value v = {.count = 1};
    if (fread(&v, 8, 2, in) != 2 || fread(v.extents, 8, v.rank, in) != (size_t)v.rank) exit(1);
    for (int axis = 0; axis < v.rank; axis++) v.count *= v.extents[axis];
    if (v.kind != 3 && fread(v.reals = malloc(8 * v.count), 8, v.count, in) != (size_t)v.count) exit(1);
    return v;
}

static void put(Value v) {
    fwrite(&v, 8, 2 + v.rank, out);
    if (v.kind != 3) fwrite(v.reals, 8, v.count, out);
}

static int64_t now(void) {
    struct timespec t;
    clock_gettime(IS("monotonic") ? CLOCK_MONOTONIC : IS("processor") ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_REALTIME, &t);
    int64_t ns = t.tv_sec * INT64_C(1000000000) + t.tv_nsec;
    return IS("microseconds") ? ns / 1000 : IS("coarse") ? ns - ns % 1000000 : IS("no-clock") ? 0 : ns;
}

static double uniform(void) { /* SplitMix64 */
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9, z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return ((z ^ z >> 31) >> 11) * 0x1p-53;
}

static void chain(void) {
    int64_t segments = *next().whole;
    double length = *next().reals;
    int64_t count = *next().whole;
    state = *next().whole;
    if (segments < 0 || count < 0 || !(length >= 0)) exit(65);
    HEAD(1, 3, count, segments + 1, 3);
    while (count--) {
        double bead[3] = {0};
        for (int64_t i = 0; i <= segments; i++) {
            fwrite(bead, 8, 3, out);
            double z = 2 * uniform() - 1, turn = 2 * M_PI * uniform(), ring = length * sqrt(1 - z * z);
            bead[0] += ring * cos(turn), bead[1] += ring * sin(turn), bead[2] += length * z;
        }
    }
}

static int ascending(const void *a, const void *b) { return (*(int64_t *)a > *(int64_t *)b) - (*(int64_t *)a < *(int64_t *)b); }

static void split(void) { /* the groups with the lowest labels are for testing */
    Value groups = next();
    int64_t n = groups.count, *sorted = memcpy(malloc(8 * n), groups.whole, 8 * n), tested = *next().reals * n;
    qsort(sorted, n, 8, ascending);
    if (tested < 0 || tested >= n || sorted[0] == sorted[n - 1]) exit(65);
    while (tested && sorted[tested - 1] == sorted[tested]) tested--;
    while (sorted[tested] == sorted[0]) tested++;
    HEAD(3, 1, 2);
    for (int side = 0; side < 2; side++) {
        HEAD(2, 1, side ? tested : n - tested);
        for (int64_t row = 0; row < n; row++)
            if ((groups.whole[row] < sorted[tested]) == side) fwrite(&row, 8, 1, out);
    }
}

static void mlp(void) {
    Value list = next(), w[4], g[4];
    for (int k = 0; k < 4; k++) g[k] = w[k] = next(), g[k].reals = calloc(w[k].count, 8);
    Value x = next(), y = next();
    int64_t n = y.count, d = w[0].extents[0], h = w[1].count;
    if (!n || x.count != n * d) exit(65);
    double loss = 0, *hidden = malloc(8 * h);
    for (int64_t row = 0; row < n; row++) {
        double miss = *w[3].reals - y.reals[row], *given = x.reals + row * d;
        for (int64_t u = 0; u < h; u++) {
            hidden[u] = w[1].reals[u];
            for (int64_t i = 0; i < d; i++) hidden[u] += given[i] * w[0].reals[i * h + u];
            miss += (hidden[u] = fmax(hidden[u], 0)) * w[2].reals[u];
        }
        loss += miss * miss / n, *g[3].reals += 2 * miss / n;
        for (int64_t u = 0; u < h; u++) {
            double back = 2 * miss / n * w[2].reals[u] * (hidden[u] > 0);
            g[2].reals[u] += 2 * miss / n * hidden[u], g[1].reals[u] += back;
            for (int64_t i = 0; i < d; i++) g[0].reals[i * h + u] += back * given[i];
        }
    }
    HEAD(3, 1, 2, 1, 0), fwrite(&loss, 8, 1, out), put(list);
    for (int k = 0; k < 4; k++) put(g[k]);
}

static void toy(void) {
    Value xyz = next();
    double factor = *next().reals;
    int64_t n = xyz.extents[0];
    if (!n || isnan(*xyz.reals)) exit(65);
    HEAD(1, 1, n);
    for (double *p = xyz.reals; p < xyz.reals + 3 * (n - IS("short")); p += 3)
        fwrite(&(double){factor * sqrt(p[0] * p[0] + p[1] * p[1] + (IS("wrong") ? 0 : p[2] * p[2]))}, 8, 1, out);
}

int main(int argc, char **argv) {
    mode = argv[argc - 1];
    puts("last words"), fflush(stdout);
    if (IS("exit")) return 3;
    if (IS("crash")) raise(SIGSEGV);
    if (IS("refuse")) return 65;
    if (IS("silent")) return 0;
    if (IS("hang")) pause();
    if (IS("daemon") && !fork()) return sleep(20);
    if (IS("slow-start")) usleep(200000);
    if (IS("hungry")) for (volatile char *p = malloc(100000000), *end = p + 100000000; p < end; p += 1024) *p = 1;
    in = fopen(argv[1], "rb"), out = fopen(argv[2], "wb");
    if (IS("text")) return fputs("1.25 2.5 3.75 5.0 6.25\n", out) < 0;
    int64_t before = now();
    if (IS("slow-start")) usleep(5000);
    if (IS("echo")) put(next());
    else IS("chain") ? chain() : IS("split") ? split() : IS("mlp-gradient") ? mlp() : toy();
    int64_t after = IS("no-work") ? before + 30 : now();
    if (IS("stale")) before -= 60000000000, after -= 60000000000;
    HEAD(before, after);
    if (IS("long")) HEAD(0);
    return fclose(out);
}
