#include "bench/benchwindow.h"

#include "base/errors.h"
#include "bench/driving.h"
#include "bench/imagesets.h"

#include <QSettings>

using namespace Qt::StringLiterals;

namespace kindred {

Result<> BenchWindow::settle(const Job& job) const
{
    runUntil([&] {
        job.report(workspace.project().jobs().progress().value_or(Progress()));
        return !workspace.busy() || job.stop.stop_requested();
    });
    return job.stop.stop_requested() ? stopped() : Result<>();
}

Result<> BenchWindow::openFolder(const QString& root, const RunSettings& settings)
{
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, scratch.path());
    const QString file = scratch.filePath(u"bench.kindred"_s);
    TRY(Project::openOrCreate(file));
    TRY(workspace.open(file));
    TRY(workspace.session().setSettings(settings));
    return workspace.addFolder(root);
}

Result<> BenchWindow::openCifar(Detail detail, const Job& job)
{
    // As wide as the last block's, so the work is the same, and much quicker to embed.
    RunSettings settings;
    settings.encoder.settings = {{"block", "1"}};
    settings.encoder.detail = detail;
    TRY_ASSIGN(const QString root, imageSet(u"cifar10"_s));
    TRY(openFolder(root, settings));
    return settle(job);
}

} // namespace kindred
