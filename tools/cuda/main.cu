// Plays the teacher's noisy games and trains a network on them, all on one GPU. `docs/network.md` says how to run it.
#include <chrono>
#include <map>

#include "files.cuh"

#ifndef ROUND
// Samples generated between spells of training.
#define ROUND (1u << 25)
#endif
constexpr unsigned POOL = 32 * ROUND, PLAYERS = 132 * 20, STARTS = 1 << 20, CHESS960_ONE_IN = 12, WARM_UP_STEPS = 200;
constexpr double REPORT_SECONDS = 60;

// Every book is drawn from equally often.
static const Ply* draw_starts(const std::vector<std::string>& paths, Random& random) {
    std::vector<std::vector<Ply>> books;
    for (const std::string& path : paths) books.push_back(read_book(path));
    std::vector<Ply> starts(STARTS);
    for (Ply& start : starts) {
        const std::vector<Ply>& book = books[random.below(books.size())];
        start = random.one_in(CHESS960_ONE_IN) ? double_chess960(random) : book[random.below(book.size())];
    }
    return upload(starts);
}

static void run(std::map<std::string, std::vector<std::string>> flags) {
    require(flags.count("--teacher") && flags.count("--book") && flags.count("--validation") && flags.count("--out"),
            "usage: --teacher F --book F... --validation SHARD... --out F [--seconds N] [--rate R] [--reuse N] [--seed N]");
    auto number = [&](const char* flag, double otherwise) { return flags.count(flag) ? std::stod(flags[flag][0]) : otherwise; };
    double seconds = number("--seconds", 570), rate = number("--rate", 0.002), reuse = number("--reuse", 4);
    Random random{u64(number("--seed", 1))};
    Teacher teacher = open_teacher(flags["--teacher"][0]);
    const Ply* starts = draw_starts(flags["--book"], random);

    // The lab labelled these shards, so they hold this program's teacher to the lab's.
    std::vector<Samples> validation;
    for (const std::string& path : flags["--validation"]) {
        validation.push_back(read_shard(path));
        unsigned* mislabelled = allocate<unsigned>(1);
        launch(count_mislabelled, size_t(validation.back().capacity) * LANES, teacher, validation.back(), mislabelled);
        require(download(mislabelled, 1)[0] == 0, "the labels in " + path + " are not the teacher's values");
    }

    Samples pool{allocate<Board>(POOL), allocate<int16_t>(POOL), allocate<u64>(1), POOL};
    Trainer trainer(random);
    auto began = std::chrono::steady_clock::now();
    auto elapsed = [&] { return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count(); };
    double playing = 0, reported = 0, round = 0;
    u64 written = 0;
    for (bool is_last = false; !is_last;) {
        double before = elapsed();
        launch(play_games, PLAYERS * LANES, teacher, pool, starts, STARTS, random.next(), written + ROUND);
        written = download(pool.written, 1)[0];
        playing += elapsed() - before;
        // The rate falls in a straight line over the time allowed, if this round takes as long as the last.
        is_last = before + 2 * round >= seconds;
        double from = std::max(0.0, 1 - before / seconds), to = is_last ? 0 : 1 - (before + round) / seconds;
        unsigned steps = reuse * ROUND / BATCH;
        for (unsigned step = 0; step < steps; step++) {
            double warmth = std::min(1.0, (trainer.steps + 1.0) / WARM_UP_STEPS);
            trainer.step(pool, std::min<u64>(written, POOL), rate * warmth * (from + (to - from) * step / steps));
        }
        double loss = trainer.take_loss() / steps / BATCH;
        round = elapsed() - before;
        if (!is_last && elapsed() - reported < REPORT_SECONDS) continue;
        printf("%.0f s (%.0f playing): %llu M positions, %llu M samples, loss %.6f, validation", reported = elapsed(), playing,
               written / 1000000, trainer.steps * BATCH / 1000000, loss);
        for (const Samples& samples : validation) printf(" %.6f", trainer.mean_loss(samples));
        puts(""), fflush(stdout);
        write_network(flags["--out"][0], trainer.model);
    }
}

int main(int count, char** words) {
    std::map<std::string, std::vector<std::string>> flags;
    for (int index = 1; index + 1 < count; index += 2) flags[words[index]].push_back(words[index + 1]);
    try {
        run(flags);
    } catch (const std::exception& error) {
        fprintf(stderr, "error: %s\n", error.what());
        return 1;
    }
}
