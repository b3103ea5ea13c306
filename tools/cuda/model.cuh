// The weights being trained, and the rounded network that the passes run on, as in `src/lab/train/model.rs`.
//
// A row is 16 bytes for each lane: eight neurons, and then the eight that they are multiplied by.
#pragma once

#include <map>

#include "inputs.cuh"

constexpr int WIDTH = 16 * LANES, STACKS = 8, KING_BUCKETS = 16, GROUP = 16;
constexpr int FIRST_LINK_ROW = KING_BUCKETS * PIECE_ROWS, ROWS = FIRST_LINK_ROW + LINK_ROWS;
// A row of zeros, which pads lists.
constexpr int ZERO_ROW = ROWS;
constexpr float WEIGHT_ONE = 127.5f, PRODUCT_ONE = 127, FIRST_WEIGHT_ONE = 64, OUTPUT_SCALE = 400;
constexpr float ROW_LIMIT = 127 / WEIGHT_ONE, FIRST_LIMIT = 127 / FIRST_WEIGHT_ONE, TAIL_LIMIT = 8;
constexpr float MOMENTUM = 0.9f, VARIANCE_MOMENTUM = 0.99f, LINK_RATE = 0.5f;
constexpr float PIECE_SPREAD = 0.15f, PIECE_BIAS = 0.15f, FIRST_SPREAD = 0.25f, TAIL_SPREAD = 0.5f, DENSE_BIAS = 0.2f;

// For a king on files a to d.
BOTH int king_bucket(int square) {
    int rank = square / 8, file = square % 4;
    return rank < 2 ? 4 * rank + file : (rank < 4 ? 4 + 2 * rank : rank < 6 ? 12 : 14) + file / 2;
}

// The weights after the first dense layer's, as the file has them.
struct Tail {
    float first_bias[GROUP], second[2 * GROUP][LANES], second_bias[LANES], output[3 * GROUP + LANES];
};

// A stack's weights as floats: a group for each product, the mover's first, and then the tail.
constexpr int FIRST_WEIGHTS = WIDTH * GROUP, DENSE_WEIGHTS = FIRST_WEIGHTS + sizeof(Tail) / sizeof(float);

struct alignas(16) Stack {
    // By neuron, lane and the lane's product, which is the mover's if it is below eight. `turned` swaps the outer two.
    int8_t first[GROUP][LANES][16], first_turned[16][LANES][GROUP];
    Tail tail;
    float second_turned[LANES][2 * GROUP];
};

// Four weights with their moments.
struct alignas(16) Cell {
    float values[4], means[4], variances[4];
};

struct Rates {
    float learning, decay;
};

// AdamW. A row that a batch does not use is left alone.
DEVICE void adam(Cell& cell, const float (&gradients)[4], Rates rates, float limit) {
#pragma unroll
    for (int i = 0; i < 4; i++) {
        cell.means[i] = MOMENTUM * cell.means[i] + (1 - MOMENTUM) * gradients[i];
        cell.variances[i] =
            VARIANCE_MOMENTUM * cell.variances[i] + (1 - VARIANCE_MOMENTUM) * gradients[i] * gradients[i];
        float step = cell.means[i] * rsqrtf(cell.variances[i] + 1e-14f) + rates.decay * cell.values[i];
        cell.values[i] = fminf(fmaxf(cell.values[i] - rates.learning * step, -limit), limit);
    }
}

struct Model {
    Cell *rows, *dense;
    // The bytes of the rows are stored plus 128.
    unsigned* rounded_rows;
    Stack* stacks;
    // For each row, the one that stands in for it, or null once the rows are untied.
    const int* ties;
    const uint16_t* link_rows;

    DEVICE void store_row_cell(int index, const Cell& cell) {
        rows[index] = cell;
        unsigned bytes = 0;
#pragma unroll
        for (int i = 0; i < 4; i++) bytes |= unsigned(__float2int_rn(cell.values[i] * WEIGHT_ONE) + 128) << 8 * i;
        rounded_rows[index] = bytes;
    }

    DEVICE void store_dense_cell(int index, const Cell& cell) {
        dense[index] = cell;
        Stack& stack = stacks[4 * index / DENSE_WEIGHTS];
#pragma unroll
        for (int i = 0; i < 4; i++) {
            int weight = 4 * index % DENSE_WEIGHTS + i, product = weight / GROUP,
                second = weight - FIRST_WEIGHTS - GROUP;
            if (weight < FIRST_WEIGHTS) {
                int lane = product / 8 % LANES, own = product / (WIDTH / 2) * 8 + product % 8, neuron = weight % GROUP;
                stack.first[neuron][lane][own] = stack.first_turned[own][lane][neuron] =
                    __float2int_rn(cell.values[i] * FIRST_WEIGHT_ONE);
            } else {
                reinterpret_cast<float*>(&stack.tail)[weight - FIRST_WEIGHTS] = cell.values[i];
            }
            if (second >= 0 && second < 2 * GROUP * LANES)
                stack.second_turned[second % LANES][second / LANES] = cell.values[i];
        }
    }
};

constexpr int ROW_CELLS = (ROWS + 1) * WIDTH / 4, DENSE_CELLS = STACKS * DENSE_WEIGHTS / 4;

__global__ void round_model(Model model) {
    int index = thread_number();
    model.store_row_cell(index, model.rows[index]);
    if (index < DENSE_CELLS) model.store_dense_cell(index, model.dense[index]);
}

// Gives every row its own copy of the row that stood in for it.
__global__ void copy_tied_rows(Model model) {
    int row = thread_number() / (WIDTH / 4), cell = thread_number() % (WIDTH / 4), tie = model.ties[row];
    if (tie != row) model.store_row_cell(thread_number(), model.rows[tie * (WIDTH / 4) + cell]);
}

// The weights on the host, laid out as a model's.
struct Weights {
    std::vector<float> rows = std::vector<float>(4 * ROW_CELLS), dense = std::vector<float>(4 * DENSE_CELLS);
};

// Every king bucket shares one set of rows, and a threat's row does not depend on the attacker's square.
// Rows that no position uses stay zero, and so take no room in the file.
inline std::vector<int> ties() {
    std::vector<int> ties(ROWS, ZERO_ROW);
    for (int row = 0; row < FIRST_LINK_ROW; row++) {
        int seen = row % PIECE_ROWS, square = seen % 64, is_own_king = seen / 64 == 2 * (KING - PAWN);
        bool is_used = is_own_king ? square % 8 < 4 && king_bucket(square) == row / PIECE_ROWS
                                   : can_stand(PAWN + seen / 128, square);
        if (is_used) ties[row] = is_own_king ? row : seen;
    }
    std::map<int, int> firsts;
    each_link([&](int from, int to, int row) {
        int kin = link(row < THREAT_ROWS ? from & ~63 : from, to);
        ties[FIRST_LINK_ROW + row] = firsts.try_emplace(kin, FIRST_LINK_ROW + row).first->second;
    });
    return ties;
}

inline Weights random_weights(Random random) {
    auto spread = [&](float range) { return range * (random.fraction() - 0.5f); };
    Weights weights;
    std::vector<int> stand_ins = ties();
    for (int index = 0; index < FIRST_LINK_ROW * WIDTH; index++) {
        int row = index / WIDTH, is_own_king = row % PIECE_ROWS / 64 == 2 * (KING - PAWN);
        if (stand_ins[row] == row) weights.rows[index] = spread(PIECE_SPREAD) + is_own_king * PIECE_BIAS;
    }
    for (int index = 0; index < DENSE_WEIGHTS; index++)
        weights.dense[index] = spread(index < FIRST_WEIGHTS ? FIRST_SPREAD : TAIL_SPREAD);
    Tail* tail = reinterpret_cast<Tail*>(&weights.dense[FIRST_WEIGHTS]);
    std::fill_n(tail->first_bias, GROUP, DENSE_BIAS), std::fill_n(tail->second_bias, LANES, DENSE_BIAS);
    // Every stack starts alike, so that a neuron means the same in all of them.
    for (int stack = 1; stack < STACKS; stack++)
        std::copy_n(weights.dense.begin(), DENSE_WEIGHTS, &weights.dense[stack * DENSE_WEIGHTS]);
    return weights;
}

inline Model upload_model(const Weights& weights, bool tied) {
    auto cells = [](const std::vector<float>& values) {
        std::vector<Cell> cells(values.size() / 4);
        for (size_t index = 0; index < values.size(); index++) cells[index / 4].values[index % 4] = values[index];
        return upload(cells);
    };
    Model model{cells(weights.rows),
                cells(weights.dense),
                allocate<unsigned>(ROW_CELLS),
                allocate<Stack>(STACKS),
                tied ? upload(ties()) : nullptr,
                upload_link_rows()};
    launch(round_model, ROW_CELLS, model);
    return model;
}

inline void untie(Model& model) {
    if (model.ties) launch(copy_tied_rows, ROWS * WIDTH / 4, model);
    model.ties = nullptr;
}
