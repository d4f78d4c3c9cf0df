#include "bench/memorywatch.h"

#include "platform/process.h"

namespace kindred {

MemoryWatch::MemoryWatch(qint64 process)
    : m_thread([this, process](const std::stop_token& stop) {
          while (!stop.stop_requested()) {
              m_peak = std::max<qint64>(m_peak, allocatedBytes(process));
              std::this_thread::sleep_for(std::chrono::milliseconds(5));
          }
      })
{
}

} // namespace kindred
