// Starts, shards and networks. `docs/network.md` gives the network's format, and `src/lab/shard.rs` the shard's.
#pragma once

#include <zlib.h>

#include "passes.cuh"

// A line of `passant-lab starts`: a FEN whose castling rights name the rooks' files.
inline Ply parse_start(const std::string& line) {
    char pieces[72], turn, castling[5];
    if (sscanf(line.c_str(), "%71s %c %4s", pieces, &turn, castling) != 3) require(false, "not a FEN: " + line);
    Ply start{{}, 0, 0, INFINITE};
    int count = 0;
    for (char letter : std::string_view(pieces)) {
        size_t kind = std::string_view(" pnbrqk").find(tolower(letter));
        if (isdigit(letter)) count += letter - '0';
        else if (kind <= KING && count < 64) start.board.put(count++ ^ 56, kind, isupper(letter));
    }
    for (u64 side : {start.board.ours, start.board.theirs()}) {
        bool sound = __builtin_popcountll(side & start.board.pieces(KING)) == 1 && __builtin_popcountll(side) <= 16;
        if (count != 64 || !sound) require(false, "not a FEN: " + line);
    }
    for (char letter : std::string_view(castling)) {
        unsigned file = tolower(letter) - 'a';
        if (file < 8) start.castling_rooks |= bit(isupper(letter) ? file : 56 + file);
        else if (letter != '-') require(false, "the castling rights do not name files: " + line);
    }
    if (turn == 'b') start.board = start.board.turned(), start.castling_rooks = flip_ranks(start.castling_rooks);
    return start;
}

inline std::vector<Ply> read_starts(const std::string& path) {
    std::vector<Ply> starts;
    std::istringstream text(read_file(path));
    for (std::string line; std::getline(text, line);) starts.push_back(parse_start(line));
    require(!starts.empty(), path + " holds no position");
    return starts;
}

// The records that the lab's trainer holds out.
inline Samples read_shard(const std::string& path, unsigned count) {
    constexpr size_t HEADER_BYTES = 16, RECORD_BYTES = 26;
    std::string bytes = read_file(path);
    require(bytes.size() >= HEADER_BYTES + count * RECORD_BYTES && !memcmp(bytes.data(), "PASSDATA\1\0\0\0", 12),
            path + " is not a shard of " + std::to_string(count) + " positions or more");
    std::vector<Board> boards(count);
    std::vector<int16_t> labels(count);
    for (unsigned index = 0; index < count; index++) {
        const char* record = &bytes[HEADER_BYTES + index * RECORD_BYTES];
        u64 squares;
        memcpy(&squares, record, 8), memcpy(&labels[index], record + 24, 2);
        for (int piece = 0; squares && piece < 32; squares &= squares - 1, piece++) {
            int plane = std::min(record[8 + piece / 2] >> piece % 2 * 4 & 15, 11);
            boards[index].put(__builtin_ctzll(squares), PAWN + plane / 2, plane % 2 == 0);
        }
        u64 kings = boards[index].pieces(KING);
        require(kings & boards[index].ours && kings & ~boards[index].ours, path + " is damaged");
    }
    return {upload(boards), upload(labels), nullptr, count};
}

inline std::string network_header() {
    int words[] = {3, WIDTH, STACKS};
    std::string header = "PASSNNUE" + std::string(reinterpret_cast<char*>(words), sizeof words);
    for (int square = 0; square < 32; square++) header += char(king_bucket(square / 4 * 8 + square % 4));
    return header;
}

constexpr size_t STACK_BYTES = FIRST_WEIGHTS + sizeof(Tail), WEIGHT_BYTES = ROWS * WIDTH + STACKS * STACK_BYTES;

// Where the file keeps a weight of the rows, and one of a stack's first layer.
inline size_t row_byte(size_t index) {
    size_t product = index % WIDTH / 16 * 8 + index % 8;
    return index / WIDTH * WIDTH + product / 64 * 128 + index / 8 % 2 * 64 + product % 64;
}
inline size_t first_byte(size_t index) { return index / 64 * 64 + index % GROUP * 4 + index / GROUP % 4; }

inline unsigned checksum(const std::string& header, const std::vector<uint8_t>& body) {
    return crc32(crc32(0, reinterpret_cast<const uint8_t*>(header.data()), header.size()), body.data(), WEIGHT_BYTES);
}

inline Weights read_network(const std::string& path) {
    std::string file = read_file(path), header = network_header();
    require(file.starts_with(header), path + " is not a network of this program's shape");
    std::vector<uint8_t> body(WEIGHT_BYTES + 4);
    z_stream stream{.next_in = reinterpret_cast<uint8_t*>(&file[header.size()]),
                    .avail_in = uInt(file.size() - header.size()),
                    .next_out = body.data(),
                    .avail_out = uInt(body.size())};
    bool unpacked = inflateInit2(&stream, -MAX_WBITS) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    unsigned sum = checksum(header, body);
    require(unpacked && !memcmp(&body[WEIGHT_BYTES], &sum, 4), path + " is damaged");
    Weights weights;
    for (size_t index = 0; index < ROWS * WIDTH; index++)
        weights.rows[index] = int8_t(body[row_byte(index)]) / WEIGHT_ONE;
    for (int stack = 0; stack < STACKS; stack++) {
        const uint8_t* bytes = &body[ROWS * WIDTH + stack * STACK_BYTES];
        float* dense = &weights.dense[stack * DENSE_WEIGHTS];
        for (int index = 0; index < FIRST_WEIGHTS; index++)
            dense[index] = int8_t(bytes[first_byte(index)]) / FIRST_WEIGHT_ONE;
        memcpy(dense + FIRST_WEIGHTS, bytes + FIRST_WEIGHTS, sizeof(Tail));
    }
    return weights;
}

// The weights as the file has them, with room for the checksum.
inline std::vector<uint8_t> download_network(const Model& model) {
    std::vector<uint8_t> body(WEIGHT_BYTES + 4),
        rows = download(reinterpret_cast<uint8_t*>(model.rounded_rows), ROWS * WIDTH);
    std::vector<Cell> cells = download(model.dense, DENSE_CELLS);
    for (size_t index = 0; index < rows.size(); index++) body[row_byte(index)] = rows[index] - 128;
    for (int index = 0; index < 4 * DENSE_CELLS; index++) {
        uint8_t* bytes = &body[ROWS * WIDTH + index / DENSE_WEIGHTS * STACK_BYTES];
        int weight = index % DENSE_WEIGHTS;
        float value = cells[index / 4].values[index % 4];
        if (weight < FIRST_WEIGHTS) bytes[first_byte(weight)] = lrintf(value * FIRST_WEIGHT_ONE);
        else memcpy(bytes + FIRST_WEIGHTS + 4 * (weight - FIRST_WEIGHTS), &value, 4);
    }
    return body;
}

inline void write_network(const std::string& path, std::vector<uint8_t> body) {
    std::string header = network_header(), packed(2 * body.size(), 0), draft = path + ".part";
    unsigned sum = checksum(header, body);
    memcpy(&body[WEIGHT_BYTES], &sum, 4);
    z_stream stream{.next_in = body.data(),
                    .avail_in = uInt(body.size()),
                    .next_out = reinterpret_cast<uint8_t*>(packed.data()),
                    .avail_out = uInt(packed.size())};
    // Weights do not repeat, but for the runs of zeros.
    bool is_packed = deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) == Z_OK &&
                     deflate(&stream, Z_FINISH) == Z_STREAM_END;
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    bool written = is_packed && (std::ofstream(draft, std::ios::binary) << header << packed).flush().good();
    require(written && !rename(draft.c_str(), path.c_str()), "cannot write " + path);
}
