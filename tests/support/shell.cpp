#include "support/shell.h"

#include "dataset/lists/csv.h"
#include "platform/files.h"

#include <QCoreApplication>
#include <QProcess>
#include <QRegularExpression>

#include <linux/capability.h>
#include <sys/prctl.h>

namespace kindred::test {

Shell::Shell()
{
    QFile::link(tinyEncoder(), path("tiny"));
}

Shell::Outcome Shell::run(const QString& line) const
{
    return start(QCoreApplication::applicationDirPath() + "/kindred", QProcess::splitCommand(line));
}

Shell::Outcome Shell::readWith(const QString& script, const QStringList& arguments) const
{
    return start(qEnvironmentVariable("KINDRED_READERS_PYTHON", "python3"),
                 QStringList{sourcePath("tests/readers/" + script)} + arguments);
}

void Shell::prepare(QProcess& process) const
{
    auto environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        environment.remove(name);
    }
    environment.insert("PATH",
                       QCoreApplication::applicationDirPath() + ':' + environment.value("PATH"));
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(path());
    // Without these, root is held to files' permissions like anyone else.
    process.setChildProcessModifier([] {
        prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
        prctl(PR_CAPBSET_DROP, CAP_DAC_READ_SEARCH);
    });
}

Shell::Outcome Shell::start(const QString& program, const QStringList& arguments) const
{
    QProcess process;
    prepare(process);
    process.start(program, arguments);
    return finish(process);
}

void Shell::launch(QProcess& process, const QString& line) const
{
    const ScopedVariable cache("KINDRED_CACHE", path("cache"));
    prepare(process);
    process.start(QCoreApplication::applicationDirPath() + "/kindred",
                  QProcess::splitCommand(line));
    process.waitForStarted();
}

Shell::Outcome Shell::finish(QProcess& process)
{
    process.waitForFinished(-1);
    const QByteArray out = process.readAllStandardOutput();
    return {process.error() == QProcess::UnknownError ? process.exitCode() : -1,
            QJsonDocument::fromJson(out).object(), out, process.readAllStandardError()};
}

Shell::Outcome Shell::runTiny(const QString& line) const
{
    const ScopedVariable cache("KINDRED_CACHE", path("cache"));
    return run(line + " --encoder tiny");
}

QList<QStringList> Shell::table(const QString& name) const
{
    QList<QStringList> rows;
    readCsv(read(name), ',', [&](const CsvRow& row) {
        rows << row.cells;
        return true;
    });
    return rows;
}

QList<QMap<QString, QString>> Shell::records(const QString& name) const
{
    const QList<QStringList> rows = table(name);
    QList<QMap<QString, QString>> named;
    for (const QStringList& row : rows.mid(1)) {
        QMap<QString, QString>& record = named.emplaceBack();
        for (const auto& [column, cell] : std::views::zip(rows.first(), row)) {
            record[column] = cell;
        }
    }
    return named;
}

QMap<QString, double> Shell::scores(const QString& name) const
{
    QMap<QString, double> byPath;
    for (const QStringList& row : table(name)) {
        bool number = false;
        if (const double score = row.value(1).toDouble(&number); number) {
            byPath[row[0]] = score;
        }
    }
    return byPath;
}

QStringList Shell::predictedIn(const QString& name) const
{
    QStringList paths;
    for (const QStringList& row : table(name)) {
        if (row[2] == "1") {
            paths << row[0];
        }
    }
    return paths;
}

QString sourcePath(const QString& name)
{
    return KINDRED_SOURCE_DIR "/" + name;
}

QStringList blocksOf(const QString& page, const QString& language)
{
    const QRegularExpression fence("```" + language + "\n(.*?)```",
                                   QRegularExpression::DotMatchesEverythingOption);
    const QString text = readFile(sourcePath(page), 1 << 20).value();
    QStringList blocks;
    for (const auto& match : fence.globalMatch(text)) {
        blocks << match.captured(1);
    }
    return blocks;
}

} // namespace kindred::test
