#include "watch/openwatch.h"

#include "base/errors.h"
#include "platform/files.h"
#include "watch/streamreference.h"

#include <QFileInfo>

namespace kindred {

Result<OpenWatch> OpenWatch::of(const WatchRequest& request, const Job& job)
{
    if (!QFileInfo(request.folder).isDir()) {
        return fail(QFileInfo::exists(request.folder) ? "%1 is a file, not a folder."
                                                      : "The folder %1 does not exist.",
                    request.folder);
    }
    TRY_ASSIGN(StreamScorer scorer, StreamScorer::open(request.model, job));
    const SavedModel& model = scorer.model();
    Watch wanted{0,
                 QFileInfo(request.folder).canonicalFilePath(),
                 model.folder,
                 0,
                 {.settings = request.settings, .lastArrival = QDateTime::currentSecsSinceEpoch()}};
    if (model.settings.task == Task::Drift) {
        TRY_ASSIGN(const StreamReference reference,
                   StreamReference::of(model, {}, request.settings, job));
        wanted.state.test = reference.test.start();
    }
    TRY(checkWritable(request.project));
    TRY_ASSIGN(const Project project, Project::openOrCreate(request.project));
    std::ranges::for_each(project.notices(), job.tell);
    const WatchLedger ledger(project);
    TRY_ASSIGN(Watch watch, ledger.findOrAdd(wanted, model.id));
    return OpenWatch{std::move(scorer), ledger, std::move(watch)};
}

} // namespace kindred
