// Books and shards in, networks out. `docs/network.md` gives the formats.
#pragma once

#include <sstream>

#include "trainer.cuh"

inline Ply parse_fen(const std::string& line, const std::string& place) {
    std::string men, turn, castling, letters = " pnbrqk";
    std::istringstream(line) >> men >> turn >> castling;
    Ply start{};
    int count = 0;
    for (char letter : men) {
        size_t kind = letters.find(tolower(letter));
        if (isdigit(letter)) count += letter - '0';
        else if (kind != letters.npos && count < 64) start.board.put(count++ ^ 56, kind, isupper(letter));
        else require(letter == '/', place + " is not a FEN");
    }
    for (u64 side : {start.board.ours, start.board.theirs()}) {
        bool sound = __builtin_popcountll(side & start.board.men(KING)) == 1 && __builtin_popcountll(side) <= 16;
        require(count == 64 && sound, place + " is not a FEN");
    }
    for (auto [letter, square] : {std::pair{'Q', 0}, {'K', 7}, {'q', 56}, {'k', 63}}) {
        if (castling.find(letter) != castling.npos) start.castling_rooks |= bit(square) & start.board.men(ROOK);
    }
    if (turn == "b") start.board = start.board.turned(), start.castling_rooks = flip_ranks(start.castling_rooks);
    return start;
}

inline std::vector<Ply> read_book(const std::string& path) {
    std::vector<Ply> book;
    std::istringstream text(read_file(path));
    int number = 1;
    for (std::string line; std::getline(text, line); number++) {
        if (line.find_first_not_of(" \r") != line.npos) book.push_back(parse_fen(line, path + ", line " + std::to_string(number)));
    }
    require(!book.empty(), path + " holds no position");
    return book;
}

inline Ply double_chess960(Random& random) {
    auto back_rank = [&] {
        std::string men = "rnbqkbnr";
        do {
            for (int file = 1; file < 8; file++) std::swap(men[file], men[random.below(file + 1)]);
        } while ((men.find('b') + men.rfind('b')) % 2 == 0 || men.find('k') < men.find('r') || men.find('k') > men.rfind('r'));
        return men;
    };
    std::string black = back_rank(), white = back_rank();
    for (char& letter : white) letter = toupper(letter);
    Ply start = parse_fen(black + "/pppppppp/8/8/8/8/PPPPPPPP/" + white + " w -", "a Chess960 start");
    start.castling_rooks = start.board.men(ROOK);
    return start;
}

// The whole batches at the start of a shard.
inline Samples read_shard(const std::string& path) {
    constexpr size_t HEADER_BYTES = 16, RECORD_BYTES = 26;
    std::string bytes = read_file(path);
    require(bytes.size() >= HEADER_BYTES + BATCH * RECORD_BYTES && !memcmp(bytes.data(), "PASSDATA\1\0\0\0", 12),
            path + " is not a shard of " + std::to_string(BATCH) + " positions or more");
    unsigned count = (bytes.size() - HEADER_BYTES) / RECORD_BYTES / BATCH * BATCH;
    std::vector<Board> boards(count);
    std::vector<int16_t> values(count);
    for (unsigned index = 0; index < count; index++) {
        const char* record = &bytes[HEADER_BYTES + index * RECORD_BYTES];
        u64 squares;
        memcpy(&squares, record, 8), memcpy(&values[index], record + 24, 2);
        for (int man = 0; squares && man < 32; squares &= squares - 1, man++) {
            int plane = std::min(record[8 + man / 2] >> man % 2 * 4 & 15, 11);
            boards[index].put(__builtin_ctzll(squares), 1 + plane / 2, plane % 2 == 0);
        }
        u64 kings = boards[index].men(KING);
        require(kings & boards[index].ours && kings & ~boards[index].ours, path + " is damaged at record " + std::to_string(index));
    }
    return {upload(boards), upload(values), nullptr, count};
}

inline void write_network(const std::string& path, const Model& model) {
    std::string bytes = "PASSNNUE";
    auto append = [&](auto number) { bytes.append(reinterpret_cast<const char*>(&number), sizeof number); };
    for (int word : {2, WIDTH, OUTPUT_BUCKETS}) append(word);
    for (int square = 0; square < 32; square++) append(uint8_t(king_bucket(square / 4, square % 4)));
    for (__half weight : download(model.rounded_inputs, KING_BUCKETS * MATRIX)) append(int8_t(__half2float(weight)));
    for (__half weight : download(model.rounded_outputs, OUTPUT_WEIGHTS)) append(int16_t(__half2float(weight) * OUTPUT_ONE));
    for (Weight bias : download(model.outputs + OUTPUT_WEIGHTS, OUTPUT_BUCKETS)) append(int(rintf(bias.value * 255 * OUTPUT_ONE)));
    unsigned crc = ~0u;
    for (unsigned char byte : bytes) {
        crc ^= byte;
        for (int round = 0; round < 8; round++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    append(~crc);
    std::string draft = path + ".part";
    bool written = (std::ofstream(draft, std::ios::binary) << bytes).flush().good();
    require(written && !rename(draft.c_str(), path.c_str()), "cannot write " + path);
}
