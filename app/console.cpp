#include "console.h"

#include "base/locations.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <iostream>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kClearLine = "\r\x1b[K";

std::atomic<bool>& interrupted()
{
    static std::atomic<bool> flag = false;
    return flag;
}

void onInterrupt(int signal)
{
    interrupted() = true;
    // A second Ctrl+C ends the process at once.
    std::ignore = std::signal(signal, SIG_DFL);
}

} // namespace

void print(const QString& line)
{
    std::cout << line.toStdString() << '\n' << std::flush;
}

void print(const QJsonObject& json)
{
    print(QString::fromUtf8(QJsonDocument(json).toJson(QJsonDocument::Compact)));
}

void printNote(const QString& line)
{
    std::cerr << line.toStdString() << '\n';
}

void printWarnings(const QStringList& warnings)
{
    for (const QString& warning : warnings) {
        printNote(u"Warning: "_s + warning);
    }
}

void addKeys(QJsonObject& json, const QJsonObject& more)
{
    for (const QString& key : more.keys()) {
        json[key] = more[key];
    }
}

QJsonObject reportFiles(qint64 scored, const QMap<QString, QString>& skipped, const QString& root)
{
    QJsonArray files;
    for (const auto& [path, reason] : skipped.asKeyValueRange()) {
        printNote(u"Skipped %1: %2"_s.arg(pathWithin(path, root), reason));
        files << QJsonObject{{u"path"_s, pathWithin(path, root)}, {u"reason"_s, reason}};
    }
    return {{u"found"_s, scored + skipped.size()},
            {u"scored"_s, scored},
            {u"skipped"_s, skipped.size()},
            {u"skipped_files"_s, files}};
}

Console::Console() : m_watcher([this](const std::stop_token& ended) { watch(ended); })
{
    std::ignore = std::signal(SIGINT, onInterrupt);
    std::ignore = std::signal(SIGTERM, onInterrupt);
}

Job Console::job()
{
    return {m_stop.get_token(), [this](const Progress& progress) { m_progress.put(progress); }};
}

void Console::watch(const std::stop_token& ended)
{
    const bool terminal = isatty(STDERR_FILENO) != 0;
    QString shown;
    while (!ended.stop_requested()) {
        if (interrupted()) {
            m_stop.request_stop();
        }
        if (const QString text = m_progress.peek().text(); terminal && text != shown) {
            shown = text;
            std::cerr << kClearLine << text.left(79).toStdString();
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    if (!shown.isEmpty()) {
        std::cerr << kClearLine;
    }
}

} // namespace kindred
