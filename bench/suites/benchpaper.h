#pragma once

// The Dist-PU paper's tables.

#include "bench/benchmarks.h"

namespace kindred {

Result<BenchReport> benchFashion(const PaperOptions& options, const Job& job);
Result<BenchReport> benchFashionTime(const PaperOptions& options, const Job& job);
/// With `validate`, these two run all the settings that were tried. Otherwise they run the best.
Result<BenchReport> benchFashionBest(const PaperOptions& options, const Job& job);
Result<BenchReport> benchAlzheimerBest(const PaperOptions& options, const Job& job);
Result<BenchReport> benchRates(const PaperOptions& options, const Job& job);
Result<BenchReport> benchAblation(const PaperOptions& options, const Job& job);
Result<BenchReport> benchSweeps(const PaperOptions& options, const Job& job);
Result<BenchReport> benchCifar(const PaperOptions& options, const Job& job);
Result<BenchReport> benchAlzheimer(const PaperOptions& options, const Job& job);
Result<BenchReport> benchShortCnn(const PaperOptions& options, const Job& job);
Result<BenchReport> benchShortResnet(const PaperOptions& options, const Job& job);
Result<BenchReport> benchFullCnn(const PaperOptions& options, const Job& job);
Result<BenchReport> benchFullResnet(const PaperOptions& options, const Job& job);
Result<BenchReport> benchTune(const PaperOptions& options, const Job& job);

} // namespace kindred
