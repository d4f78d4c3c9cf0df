// GCC reports each block of code that is entered, and libFuzzer reads counters. This joins the two,
// so that one build serves both the sanitizers and fuzzing.

#include <array>
#include <cstdint>

namespace {

[[gnu::used,
  gnu::section("__libfuzzer_extra_counters")]] std::array<std::uint8_t, 1U << 16U> counters;

} // namespace

// NOLINTNEXTLINE(*-identifier*): the linker's name.
extern "C" void __wrap___sanitizer_cov_trace_pc()
{
    // From this function, so that a block has the same counter in every run.
    const auto place = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)) -
                       reinterpret_cast<std::uintptr_t>(&__wrap___sanitizer_cov_trace_pc);
    ++counters[place * 0x9E37'79B9'7F4A'7C15 >> 48U];
}
