#include "cli/terminal.h"

#include <unistd.h>

#include <cstdio>
#include <format>

#include "base/text.h"

namespace reckoner::cli {
namespace {

std::string harmless(std::string_view text) {
    std::string shown;
    for (const char c : text) {
        const bool isControl = (static_cast<unsigned char>(c) < 0x20 && c != '\n') || c == 0x7F;
        shown += isControl ? std::format("\\x{:02x}", c) : std::string(1, c);
    }
    return shown;
}

void put(std::FILE* stream, std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
}

std::string barOf(std::optional<double> share, size_t frame) {
    constexpr size_t cells = 24;
    constexpr size_t runner = 4;
    std::string bar;
    for (size_t cell = 0; cell < cells; ++cell) {
        const bool lit = share ? static_cast<double>(cell) < *share * cells
                               : (cell + cells - (frame % cells)) % cells < runner;
        bar += lit ? "█" : "░";
    }
    return bar;
}

}  // namespace

void printResult(std::string_view line) {
    put(stdout, harmless(line) + '\n');
}

void printNote(std::string_view line) {
    put(stderr, harmless(line) + '\n');
}

std::string counted(uint64_t count, std::string_view noun) {
    return std::format("{} {}{}", groupedDigits(count), noun, count == 1 ? "" : "s");
}

ProgressBar::ProgressBar(std::string label) : label_(std::move(label)) {
    if (::isatty(STDERR_FILENO) != 0) {
        thread_ = std::jthread([this](const std::stop_token& stop) { drawUntil(stop); });
    }
}

void ProgressBar::update(std::optional<double> share, std::string detail) {
    const std::scoped_lock lock(mutex_);
    share_ = share;
    detail_ = std::move(detail);
}

void ProgressBar::drawUntil(const std::stop_token& stop) {
    using namespace std::chrono_literals;
    constexpr std::string_view eraseLine = "\r\x1b[K";
    constexpr size_t framesBeforeShowing = 2;
    std::condition_variable_any stopped;
    std::unique_lock lock(mutex_);
    size_t frame = 0;
    while (!stopped.wait_for(lock, stop, 100ms, [&] { return stop.stop_requested(); })) {
        if (++frame > framesBeforeShowing) {
            // Wrapping is turned off around it, so a narrow terminal cuts the line and does not scroll.
            put(stderr, std::format("{}\x1b[?7l{} {}  {}\x1b[?7h", eraseLine, barOf(share_, frame),
                                    harmless(label_), detail_));
        }
    }
    put(stderr, frame > framesBeforeShowing ? eraseLine : "");
}

}  // namespace reckoner::cli
