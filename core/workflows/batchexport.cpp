#include "workflows/batchexport.h"

#include "base/errors.h"
#include "base/files.h"
#include "base/locations.h"
#include "export/labels.h"
#include "export/scores.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

Result<> checkTargets(const BatchExport& request)
{
    QStringList taken{request.projectFile};
    for (const QString& file : {request.labelsFile, request.scoresFile}) {
        if (file.isEmpty()) {
            continue;
        }
        for (const QString& other : std::as_const(taken)) {
            if (isSameFile(file, other)) {
                return misuse("The export would overwrite %1. Choose another name.", other);
            }
        }
        if (auto writable = checkWritable(file); !writable) {
            return writable;
        }
        taken << file;
    }
    return {};
}

/// Without scores to write, a run of which only the question is set may do.
Result<Run> chooseRun(const Project& project, const BatchExport& request)
{
    if (request.run) {
        return project.run(*request.run);
    }
    const auto question = request.conceptName.isEmpty()
                              ? project.question()
                              : conceptNamed(project, request.conceptName);
    if (!question || request.scoresFile.isEmpty()) {
        return question.transform([](Question chosen) {
            Run none;
            none.question = chosen;
            return none;
        });
    }
    return project.runs().and_then([&](const QList<Run>& runs) -> Result<Run> {
        const auto newest = std::ranges::find(runs, *question, &Run::question);
        return newest == runs.end()
                   ? fail("%1 has no scores to export: make a run first.", request.projectFile)
                   : project.run(newest->id);
    });
}

} // namespace

Result<Question> conceptNamed(const Project& project, const QString& name)
{
    return project.concepts().and_then([&](const QList<Concept>& concepts) -> Result<Question> {
        QStringList names;
        for (const Concept& known : concepts) {
            if (known.name.compare(name.simplified(), Qt::CaseInsensitive) == 0) {
                return known.question;
            }
            names << known.name;
        }
        return fail("%1 has no concept \"%2\". It has: %3.", project.path(), name,
                    names.join(u", "_s));
    });
}

Result<Exported> batchExport(const BatchExport& request)
{
    const auto project =
        checkTargets(request).and_then([&] { return Project::open(request.projectFile); });
    const auto run =
        project.and_then([&](const Project& open) { return chooseRun(open, request); });
    const auto roots = run.and_then([&](const Run&) { return project->folders(); });
    const auto marks =
        roots.and_then([&](const QStringList&) { return project->labels(run->question); });
    if (!marks) {
        return passOn(marks);
    }
    Exported exported{{}, {}, run->id};
    if (!request.labelsFile.isEmpty()) {
        const auto count = writeLabels(request.labelsFile, *marks, *roots);
        if (!count) {
            return passOn(count);
        }
        exported.labels = *count;
    }
    if (request.scoresFile.isEmpty()) {
        return exported;
    }
    exported.scores = run->images.size();
    return writeScores(request.scoresFile, *run, labelsOf(*marks), commonRoot(run->images, *roots))
        .transform([&] { return exported; });
}

} // namespace kindred
