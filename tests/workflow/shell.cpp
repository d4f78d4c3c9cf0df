#include "workflow/shell.h"

#include "lists/csv.h"

#include <QCoreApplication>
#include <QProcess>

namespace kindred::test {

Shell::Shell()
{
    QFile::link(tinyEncoder(), path("tiny"));
}

Shell::Outcome Shell::run(const QString& line) const
{
    QProcess process;
    auto environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        environment.remove(name);
    }
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(path());
    process.start(QCoreApplication::applicationDirPath() + "/kindred",
                  QProcess::splitCommand(line));
    return finish(process);
}

Shell::Outcome Shell::finish(QProcess& process)
{
    process.waitForFinished(-1);
    const QByteArray out = process.readAllStandardOutput();
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            QJsonDocument::fromJson(out).object(), out, process.readAllStandardError()};
}

Shell::Outcome Shell::runTiny(const QString& line) const
{
    const ScopedVariable cache("KINDRED_CACHE", path("cache"));
    return run(line + " --encoder tiny");
}

QList<QStringList> Shell::table(const QString& name) const
{
    return parseCsv(read(name), ',');
}

} // namespace kindred::test
