#include "base/log.h"

#include <QFile>

#include <atomic>
#include <mutex>

using namespace Qt::StringLiterals;

namespace kindred {

Q_LOGGING_CATEGORY(logFeatures, "kindred.features", QtWarningMsg)
Q_LOGGING_CATEGORY(logPipeline, "kindred.pipeline", QtWarningMsg)
Q_LOGGING_CATEGORY(logProject, "kindred.project", QtWarningMsg)
Q_LOGGING_CATEGORY(logSession, "kindred.session", QtWarningMsg)

namespace {

constexpr qint64 kMaxLogBytes = 2 << 20;

struct Sinks {
    std::mutex mutex;
    QFile file;
    std::atomic<bool> verbose = false;
    QtMessageHandler toStderr = nullptr;
    QLoggingCategory::CategoryFilter byRules = nullptr;
};

/// Never destroyed, since Qt may still log while the program ends.
Sinks& sinks()
{
    static auto* const all = new Sinks;
    return *all;
}

void handleMessage(QtMsgType type, const QMessageLogContext& context, const QString& text)
{
    const QByteArray line = qFormatLogMessage(type, context, text).toUtf8() + '\n';
    if (const std::scoped_lock lock(sinks().mutex); sinks().file.isOpen()) {
        sinks().file.write(line);
    }
    if (sinks().verbose || !QByteArrayView(context.category).startsWith("kindred.")) {
        sinks().toStderr(type, context, text);
    }
}

/// A rule would not do, since each call of `setFilterRules` replaces all earlier ones.
void enableOwnCategories(QLoggingCategory* category)
{
    sinks().byRules(category);
    if (QByteArrayView(category->categoryName()).startsWith("kindred.")) {
        category->setEnabled(QtInfoMsg, true);
    }
}

void startLog()
{
    if (sinks().toStderr == nullptr) {
        qSetMessagePattern(u"%{time yyyy-MM-dd hh:mm:ss.zzz} %{category}: %{message}"_s);
        sinks().byRules = QLoggingCategory::installFilter(nullptr);
        QLoggingCategory::installFilter(enableOwnCategories);
        sinks().toStderr = qInstallMessageHandler(handleMessage);
    }
}

} // namespace

void logToStderr()
{
    // Qt would otherwise prefer the system's journal where stderr is no terminal.
    qputenv("QT_FORCE_STDERR_LOGGING", "1");
    sinks().verbose = true;
    startLog();
}

void logToFile(const QString& path)
{
    if (QFile earlier(path); earlier.size() > kMaxLogBytes) {
        QFile::remove(path + u".old"_s);
        earlier.rename(path + u".old"_s);
    }
    sinks().file.setFileName(path);
    // Kindred works as well without a log.
    if (sinks().file.open(QIODevice::Append | QIODevice::Unbuffered)) {
        startLog();
    }
}

} // namespace kindred
