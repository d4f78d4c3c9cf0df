#include "platform/process.h"

#include "base/errors.h"

#include <QFile>

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <sys/prctl.h>

namespace kindred {
namespace {

std::atomic<bool>& interrupted()
{
    static std::atomic<bool> flag = false;
    return flag;
}

void onLostFile(int)
{
    constexpr std::string_view kMessage =
        "kindred: A file of the cache or a model was cut short while in use, or its disk has gone. "
        "Your labels are saved. Start again, and the cache is rebuilt.\n";
    std::ignore = write(STDERR_FILENO, kMessage.data(), kMessage.size());
    _exit(1);
}

void onInterrupt(int signal)
{
    interrupted() = true;
    // A second Ctrl+C ends the process at once.
    std::ignore = std::signal(signal, SIG_DFL);
}

} // namespace

void lowerThreadPriority()
{
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + 10);
}

void releaseFreedMemory()
{
    malloc_trim(0);
}

qint64 allocatedBytes(qint64 process)
{
    QFile file(QStringLiteral("/proc/%1/statm").arg(process));
    // In pages: the size, what is resident, and what of that is backed by files.
    const QByteArrayList pages =
        (file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray()).split(' ');
    return (pages.value(1).toLongLong() - pages.value(2).toLongLong()) * getpagesize();
}

qint64 peakResidentBytes()
{
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return qint64{usage.ru_maxrss} * 1024;
}

void limitThisProcess(qint64 heapBytes, qint64 cpuSeconds)
{
    const auto limit = [](auto resource, rlim_t most) {
        const rlimit both{most, most};
        setrlimit(resource, &both);
    };
    limit(RLIMIT_DATA, heapBytes);
    limit(RLIMIT_CPU, cpuSeconds);
    limit(RLIMIT_CORE, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL); // NOLINT(cppcoreguidelines-pro-type-vararg)
}

bool stderrIsTerminal()
{
    return isatty(STDERR_FILENO) != 0;
}

void catchInterrupts()
{
    std::ignore = std::signal(SIGINT, onInterrupt);
    std::ignore = std::signal(SIGTERM, onInterrupt);
}

bool wasInterrupted()
{
    return interrupted();
}

void explainLostFiles()
{
    std::ignore = std::signal(SIGBUS, onLostFile);
}

Result<> replaceProcess(const QString& program, const QStringList& arguments)
{
    QByteArrayList words;
    std::vector<char*> pointers;
    for (const QString& word : QStringList{program} + arguments) {
        pointers.push_back(words.emplaceBack(QFile::encodeName(word)).data());
    }
    pointers.push_back(nullptr);
    execv(pointers.front(), pointers.data());
    return fail("Cannot start %1: %2.", program, qt_error_string());
}

} // namespace kindred
