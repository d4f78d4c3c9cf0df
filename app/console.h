#pragma once

#include "base/job.h"
#include "base/mailbox.h"
#include "dataset/scanner.h"

#include <QJsonObject>
#include <QMap>

#include <thread>

namespace kindred {

/// A line on stdout.
void print(const QString& line);
void print(const QJsonObject& json);
/// Fails if any of those lines could not be written.
Result<> checkPrinted();
/// A line on stderr.
void printNote(const QString& line);
void printWarnings(const QStringList& warnings);

void addKeys(QJsonObject& json, const QJsonObject& more);

/// Lists what was skipped or unreadable on stderr, and returns the keys about files for `--json`.
QJsonObject reportFiles(qint64 scored, const QMap<QString, QString>& skipped,
                        const PassedOver& passedOver, const QString& root);

/// While it lives, Ctrl+C stops `job()`, and progress shows on stderr if that is a terminal.
class Console {
public:
    /// What becomes of progress where stderr is a file or a pipe.
    enum class Log : std::uint8_t { Quiet, Lines };

    explicit Console(Log log = Log::Quiet);
    Job job();

private:
    void watch(Log log, const std::stop_token& ended);

    std::stop_source m_stop;
    Mailbox<Progress> m_progress;
    std::jthread m_watcher;
};

} // namespace kindred
