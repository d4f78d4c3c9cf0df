#include "bench/memorywatch.h"

#include <QFile>

#include <unistd.h>

namespace kindred {

MemoryWatch::MemoryWatch(qint64 process)
    : m_thread([this, process](const std::stop_token& stop) {
          while (!stop.stop_requested()) {
              QFile file(QStringLiteral("/proc/%1/statm").arg(process));
              // In pages: the size, what is resident, and what of that is backed by files.
              const QByteArrayList pages =
                  (file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray()).split(' ');
              const qint64 own = pages.value(1).toLongLong() - pages.value(2).toLongLong();
              m_peak = std::max<qint64>(m_peak, own * getpagesize());
              std::this_thread::sleep_for(std::chrono::milliseconds(5));
          }
      })
{
}

} // namespace kindred
