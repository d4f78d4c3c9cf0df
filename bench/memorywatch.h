#pragma once

#include <QtTypes>

#include <atomic>
#include <thread>

namespace kindred {

/// Looks at a process's memory every 5 ms. It counts what the process has allocated, and so leaves
/// out mapped files: the features, the weights and the program itself. The kernel's own peak does
/// not tell the two apart.
class MemoryWatch {
public:
    explicit MemoryWatch(qint64 process);

    double peakGigabytes() const { return static_cast<double>(m_peak) / 1e9; }

private:
    std::atomic<qint64> m_peak = 0;
    std::jthread m_thread;
};

} // namespace kindred
