#pragma once

#include "compute/result.h"

#include <QString>
#include <QStringList>

namespace kindred {

/// Lets the window go before the calling thread, and before the threads that it starts.
void lowerThreadPriority();
/// Gives freed memory back to the system. Each thread would keep the most that it has ever needed.
void releaseFreedMemory();

/// The memory that a process holds now, without mapped files. 0 once it has ended.
qint64 allocatedBytes(qint64 process);
/// The most that this process has held, with mapped files.
qint64 peakResidentBytes();

/// For a process that has just been forked. It is killed if it takes more, or if its parent's
/// thread ends.
void limitThisProcess(qint64 heapBytes, qint64 cpuSeconds);

bool stderrIsTerminal();

/// From now on, the first Ctrl+C or request to end only makes `wasInterrupted` true.
void catchInterrupts();
bool wasInterrupted();
/// From now on, a mapped file that is cut short ends the program with a message, not a crash.
void explainLostFiles();

/// Runs `program` in place of this process. It returns only if that fails.
Result<> replaceProcess(const QString& program, const QStringList& arguments);

} // namespace kindred
