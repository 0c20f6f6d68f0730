/* Products with 8-bit weights, for x86 processors that have AVX2 but no VNNI.
 *
 * There, libraries widen each pair of products to 32 bits at once, which takes a second multiplication.
 * This sums a run of up to 32 products in 16 bits first. No sum can overflow: by Cauchy-Schwarz it is at
 * most the length of the run's weights times the length of its inputs, and the inputs are scaled to fit.
 */
#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <immintrin.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define AVX2 __attribute__((target("avx2,fma")))
#define INLINE static inline __attribute__((always_inline))

enum {
    ROWS = 16,  /* of a panel of weights: two registers, each with 4 columns of 8 rows */
    TOKENS = 6, /* of a tile, whose sums then fill 12 of the 16 registers */
    OFFSET = 128, /* the instruction takes one side unsigned */
    PEAK = 63,  /* of an input, so that a pair of products fits in 16 bits */
    AHEAD = 1024, /* bytes of weights that are asked for early */
};

/* One token's inputs to a block of columns. Each row has two runs: columns 0 and 1 of every 4, and 2 and 3. */
typedef struct {
    int16_t start[2]; /* of each run's sum, to take the weights' offset out again */
    float scale;
} Block;

/* (rows, columns) to (panels, columns / 4, ROWS, 4). Gives the greatest squared length of a run, for blocks
 * of 32 columns and of 64. */
AVX2 static void pack(const int8_t *levels, uint8_t *packed, long rows, long columns, int threads, int *most) {
    int of_32 = 0, of_64 = 0;
#pragma omp parallel for num_threads(threads) reduction(max : of_32, of_64)
    for (long row = 0; row < rows; row++) {
        const int8_t *from = levels + row * columns;
        uint32_t *to = (uint32_t *)(packed + row / ROWS * ROWS * columns) + row % ROWS;
        for (long step = 0; step < columns / 4; step++) {
            uint32_t four;
            memcpy(&four, from + 4 * step, 4);
            to[step * ROWS] = four ^ 0x80808080;
        }
        for (long column = 0; column < columns; column += 64) {
            __m256i halves[2];
            for (int half = 0; half < 2; half++) {
                const __m128i *at = (const __m128i *)(from + column + 32 * half);
                __m256i a = _mm256_cvtepi8_epi16(_mm_loadu_si128(at));
                __m256i b = _mm256_cvtepi8_epi16(_mm_loadu_si128(at + 1));
                halves[half] = _mm256_add_epi32(_mm256_madd_epi16(a, a), _mm256_madd_epi16(b, b));
            }
            int32_t squares[2][8];
            memcpy(squares, halves, sizeof squares);
            for (int run = 0; run < 2; run++) {
                int sums[2] = {0, 0};
                for (int half = 0; half < 2; half++) {
                    for (int lane = run; lane < 8; lane += 2) sums[half] += squares[half][lane];
                    if (sums[half] > of_32) of_32 = sums[half];
                }
                if (sums[0] + sums[1] > of_64) of_64 = sums[0] + sums[1];
            }
        }
    }
    most[0] = of_32, most[1] = of_64;
}

/* Rounds one token. Its fours of bytes and its blocks stand TOKENS apart, between those of its tile. */
AVX2 static void round_token(const float *x, long columns, int width, float longest, int32_t *fours,
                             Block *blocks) {
    for (long column = 0; column < columns; column += width, blocks += TOKENS) {
        __m256 squares = _mm256_setzero_ps(), peaks = _mm256_setzero_ps();
        for (int at = 0; at < width; at += 8) {
            __m256 eight = _mm256_loadu_ps(x + column + at);
            squares = _mm256_fmadd_ps(eight, eight, squares);
            peaks = _mm256_max_ps(peaks, _mm256_andnot_ps(_mm256_set1_ps(-0.0f), eight));
        }
        float scale = 1e-18f; /* below that, squares vanish */
        for (int lane = 0; lane < 8; lane++) scale = peaks[lane] / PEAK > scale ? peaks[lane] / PEAK : scale;
        for (int run = 0; run < 4; run += 2) {
            float least = sqrtf(squares[run] + squares[run + 1] + squares[run + 4] + squares[run + 5]) / longest;
            scale = least > scale || least != least ? least : scale; /* a NaN must show in the result */
        }
        __m128i sums = _mm_setzero_si128();
        for (int at = 0; at < width; at += 4, fours += TOKENS) {
            __m128i four = _mm_cvtps_epi32(_mm_mul_ps(_mm_loadu_ps(x + column + at), _mm_set1_ps(1 / scale)));
            sums = _mm_add_epi32(sums, four);
            four = _mm_packs_epi32(four, four);
            *fours = _mm_cvtsi128_si32(_mm_packs_epi16(four, four));
        }
        sums = _mm_mullo_epi32(_mm_hadd_epi32(sums, sums), _mm_set1_epi32(-OFFSET));
        *blocks = (Block){{(int16_t)_mm_extract_epi32(sums, 0), (int16_t)_mm_extract_epi32(sums, 1)}, scale};
    }
}

AVX2 INLINE __m256i repeated(const void *four_bytes) {
    return _mm256_castps_si256(_mm256_broadcast_ss(four_bytes));
}

/* With the offset a sum wraps around, and is right again by the end of the block. As intrinsics, the compiler
 * would regroup the additions and run out of registers. */
AVX2 INLINE __v16hi plus_products(__v16hi sum, __m256i weights, __m256i inputs) {
    __m256i products = _mm256_maddubs_epi16(weights, inputs);
    __asm__("vpaddw %1, %0, %0" : "+x"(sum) : "x"(products));
    return sum;
}

AVX2 INLINE void add_block(volatile __m256 *total, __v16hi sum, float scale) {
    __m256 both_runs = _mm256_cvtepi32_ps(_mm256_madd_epi16((__m256i)sum, _mm256_set1_epi16(1)));
    *total = _mm256_fmadd_ps(both_runs, _mm256_set1_ps(scale), *total);
}

#define EACH_TOKEN _Pragma("GCC unroll 8") for (int token = 0; token < tokens; token++)

/* A panel times a tile. `tokens` is a constant, so that the loops over it unroll into registers. */
AVX2 INLINE void multiply_tile(const int tokens, const uint8_t *panel, const int32_t *fours, const Block *blocks,
                               long columns, int width, const float *scales, float *out, long rows) {
    volatile __m256 totals[TOKENS][2]; /* kept out of the registers */
    EACH_TOKEN totals[token][0] = totals[token][1] = _mm256_setzero_ps();
    for (long column = 0; column < columns; column += width, blocks += TOKENS) {
        __v16hi upper[TOKENS], lower[TOKENS];
        EACH_TOKEN upper[token] = lower[token] = (__v16hi)repeated(blocks[token].start);
        const uint8_t *end = panel + width * ROWS;
        do {
            __builtin_prefetch(panel + AHEAD);
            __m256i upper_rows = _mm256_loadu_si256((const __m256i *)panel);
            __m256i lower_rows = _mm256_loadu_si256((const __m256i *)panel + 1);
            EACH_TOKEN {
                __m256i inputs = repeated(fours + token);
                upper[token] = plus_products(upper[token], upper_rows, inputs);
                lower[token] = plus_products(lower[token], lower_rows, inputs);
            }
            panel += 4 * ROWS, fours += TOKENS;
        } while (panel < end);
        EACH_TOKEN {
            add_block(&totals[token][0], upper[token], blocks[token].scale);
            add_block(&totals[token][1], lower[token], blocks[token].scale);
        }
    }
    EACH_TOKEN {
        _mm256_storeu_ps(out + token * rows, totals[token][0] * _mm256_loadu_ps(scales));
        _mm256_storeu_ps(out + token * rows + 8, totals[token][1] * _mm256_loadu_ps(scales + 8));
    }
}

AVX2 static void multiply(const float *x, const uint8_t *packed, const float *scales, float *out, long tokens,
                          long rows, long columns, int width, float longest, int threads, int32_t *fours,
                          Block *blocks) {
#pragma omp parallel num_threads(threads)
    {
#pragma omp for
        for (long token = 0; token < tokens; token++) {
            long first = token - token % TOKENS;
            round_token(x + token * columns, columns, width, longest, fours + first * (columns / 4) + token % TOKENS,
                        blocks + first * (columns / width) + token % TOKENS);
        }
        /* Dynamic, so that a thread which shares its core takes less of the work. */
#pragma omp for schedule(dynamic, 8)
        for (long row = 0; row < rows; row += ROWS)
            for (long first = 0; first < tokens; first += TOKENS) {
#define TILE(count)                                                                                            \
    multiply_tile(count, packed + row * columns, fours + first * (columns / 4), blocks + first * (columns / width), \
                  columns, width, scales + row, out + first * rows + row, rows)
                switch (tokens - first) {
                case 1: TILE(1); break;
                case 2: TILE(2); break;
                case 3: TILE(3); break;
                case 4: TILE(4); break;
                case 5: TILE(5); break;
                default: TILE(TOKENS);
                }
            }
    }
}

static PyObject *pack_buffers(PyObject *module, PyObject *arguments) {
    Py_buffer levels, packed;
    long columns;
    int threads, most[2];
    if (!PyArg_ParseTuple(arguments, "y*w*li", &levels, &packed, &columns, &threads)) return NULL;
    int fits = columns > 0 && columns % 64 == 0 && levels.len % (ROWS * columns) == 0 && packed.len == levels.len;
    if (fits) {
        Py_BEGIN_ALLOW_THREADS;
        pack(levels.buf, packed.buf, levels.len / columns, columns, threads, most);
        Py_END_ALLOW_THREADS;
    }
    PyBuffer_Release(&levels), PyBuffer_Release(&packed);
    if (!fits) return PyErr_Format(PyExc_RuntimeError, "the weights' shape can't be packed");
    return Py_BuildValue("dd", sqrt(most[0]), sqrt(most[1]));
}

static PyObject *multiply_buffers(PyObject *module, PyObject *arguments) {
    Py_buffer x, packed, scales, out;
    int width, threads;
    float longest;
    if (!PyArg_ParseTuple(arguments, "y*y*y*w*ifi", &x, &packed, &scales, &out, &width, &longest, &threads))
        return NULL;
    long rows = scales.len / 4, columns = rows ? packed.len / rows : 0, tokens = rows ? out.len / 4 / rows : 0;
    int fits = (width == 32 || width == 64) && rows % ROWS == 0 && columns % 64 == 0 && x.len == 4 * tokens * columns;
    int32_t *fours = fits ? malloc((tokens + TOKENS) * columns + 1) : NULL;
    Block *blocks = fours ? malloc((tokens + TOKENS) * (columns / width) * sizeof(Block) + 1) : NULL;
    int is_ready = blocks != NULL;
    if (is_ready) {
        Py_BEGIN_ALLOW_THREADS;
        multiply(x.buf, packed.buf, scales.buf, out.buf, tokens, rows, columns, width, longest, threads, fours, blocks);
        Py_END_ALLOW_THREADS;
    }
    free(fours), free(blocks);
    PyBuffer_Release(&x), PyBuffer_Release(&packed), PyBuffer_Release(&scales), PyBuffer_Release(&out);
    if (!fits) return PyErr_Format(PyExc_RuntimeError, "the shapes of the product don't agree");
    return is_ready ? Py_NewRef(Py_None) : PyErr_NoMemory();
}

static PyMethodDef methods[] = {
    {"pack", pack_buffers, METH_VARARGS, NULL},
    {"multiply", multiply_buffers, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "avx2", NULL, 0, methods};

PyMODINIT_FUNC PyInit_avx2(void) { return PyModuleDef_Init(&definition); }
