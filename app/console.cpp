#include "console.h"

#include "base/errors.h"
#include "platform/paths.h"
#include "platform/process.h"

#include <QDeadlineTimer>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <Qt>

#include <iostream>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kClearLine = "\r\x1b[K";
constexpr std::chrono::seconds kLineEvery(5);

/// Why a write to stdout first failed. Empty while none has.
QString& printFailure()
{
    static QString cause;
    return cause;
}

void printLine(const std::string& line)
{
    if (!(std::cout << line << '\n' << std::flush) && printFailure().isEmpty()) {
        printFailure() = qt_error_string();
    }
}

/// A file's name must not work the terminal.
std::string harmless(QString line)
{
    static const QRegularExpression control(uR"([^\P{Cc}\n\t])"_s);
    return line.replace(control, QChar(QChar::ReplacementCharacter)).toStdString();
}

} // namespace

void print(const QString& line)
{
    printLine(harmless(line));
}

void print(const QJsonObject& json)
{
    printLine(QJsonDocument(json).toJson(QJsonDocument::Compact).toStdString());
}

Result<> checkPrinted()
{
    return printFailure().isEmpty()
               ? Result<>()
               : fail("Cannot write to the standard output: %1.", printFailure());
}

void printNote(const QString& line)
{
    std::cerr << harmless(line) << '\n';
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

QJsonObject reportFiles(qint64 scored, const QMap<QString, QString>& skipped,
                        const PassedOver& passedOver, const QString& root)
{
    const auto list = [&](const QMap<QString, QString>& reasons, const QString& verb) {
        QJsonArray files;
        for (const auto& [path, reason] : reasons.asKeyValueRange()) {
            printNote(u"%1 %2: %3"_s.arg(verb, pathWithin(path, root), reason));
            files << QJsonObject{{u"path"_s, pathWithin(path, root)}, {u"reason"_s, reason}};
        }
        return files;
    };
    return {{u"found"_s, scored + skipped.size()},
            {u"scored"_s, scored},
            {u"skipped"_s, skipped.size()},
            {u"skipped_files"_s, list(skipped, u"Skipped"_s)},
            {u"videos"_s, passedOver.videos},
            {u"other_files"_s, passedOver.others},
            {u"unreadable"_s, list(passedOver.unreadable, u"Passed over"_s)}};
}

Console::Console(Log log)
    : m_watcher([this, log](const std::stop_token& ended) { watch(log, ended); })
{
    catchInterrupts();
}

Job Console::job()
{
    return {m_stop.get_token(), [this](const Progress& progress) { m_progress.put(progress); },
            [](const QString& sentence) {
                std::cerr << (stderrIsTerminal() ? kClearLine : "");
                printNote(sentence);
            }};
}

void Console::watch(Log log, const std::stop_token& ended)
{
    const bool terminal = stderrIsTerminal();
    QString shown;
    QDeadlineTimer nextLine(kLineEvery);
    while (!ended.stop_requested()) {
        if (wasInterrupted()) {
            m_stop.request_stop();
        }
        if (const QString text = m_progress.peek().text(); terminal && text != shown) {
            shown = text;
            std::cerr << kClearLine << text.left(79).toStdString();
        } else if (!terminal && log == Log::Lines && !text.isEmpty() && nextLine.hasExpired()) {
            nextLine.setRemainingTime(kLineEvery);
            printNote(text);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    if (!shown.isEmpty()) {
        std::cerr << kClearLine;
    }
}

} // namespace kindred
