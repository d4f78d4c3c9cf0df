#include "workflows/batch.h"

#include "base/errors.h"
#include "base/files.h"
#include "base/locations.h"
#include "base/words.h"
#include "export/features.h"
#include "export/scores.h"
#include "images/scanner.h"
#include "project/project.h"

#include <QFileInfo>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

Result<ImageList> readPositives(const QString& source, const QString& root, const Job& job)
{
    const QFileInfo info(source);
    if (!info.exists()) {
        return fail("There is no usable positive: %1 does not exist.", source);
    }
    if (info.isFile() && imageSuffixes().contains(info.suffix().toLower())) {
        return ImageList{{{normalPath(source), Label::Positive}}, {}};
    }
    if (!info.isDir()) {
        return readImageList(source, {root}, ListUse::Picks);
    }
    return scanFolder(normalPath(source), job).transform([](const Scan& scan) {
        ImageList list{{}, scan.warning()};
        for (const QString& image : scan.images) {
            list.labels.insert(image, Label::Positive);
        }
        return list;
    });
}

Result<Labels> readLabels(const QStringList& sources, const QString& root, const Job& job,
                          QStringList& warnings)
{
    Labels labels;
    for (const QString& source : sources) {
        const auto list = readPositives(source, root, job);
        if (!list) {
            return passOn(list);
        }
        labels.insert(list->labels);
        warnings << list->warning;
    }
    const qsizetype negatives = std::ranges::count(labels, Label::Negative);
    if (negatives == labels.size()) {
        return fail("There is no usable positive: every row of %1 is labelled 0.",
                    sources.join(u", "_s));
    }
    if (negatives > 0) {
        warnings << u"Prediction 0 goes to the %1 labelled 0, but training uses the positives "
                    "alone."_s.arg(countText(negatives, u"image"_s));
    }
    return labels;
}

Result<> checkOutputs(const BatchFind& request)
{
    for (const QString& other :
         request.positives + QStringList{request.truthFile, request.projectFile}) {
        if (!other.isEmpty() && !request.scoresFile.isEmpty() &&
            isSameFile(request.scoresFile, other)) {
            return misuse("The scores would overwrite %1. Choose another name for them.", other);
        }
    }
    if (QFileInfo(request.projectFile).size() > 0) {
        if (const auto project = Project::open(request.projectFile); !project) {
            return passOn(project);
        }
    }
    for (const QString& file : {request.projectFile, request.scoresFile}) {
        if (auto writable = file.isEmpty() ? Result<>() : checkWritable(file); !writable) {
            return writable;
        }
    }
    return {};
}

Result<> addToProject(const QString& file, const BatchFindOutcome& outcome)
{
    QList<LabelChange> labels;
    for (const auto& [path, label] : outcome.labels.asKeyValueRange()) {
        labels << LabelChange{path, label};
    }
    return Project::openOrCreate(file).and_then([&](Project project) {
        return project.addFolder(outcome.root)
            .and_then([&] { return project.setLabels(labels); })
            .and_then([&] { return project.addRun(outcome.run); })
            .transform([](qint64) {});
    });
}

/// One output that fails does not cost the other.
Result<> writeOutputs(const BatchFind& request, const BatchFindOutcome& outcome)
{
    const auto kept =
        request.projectFile.isEmpty() ? Result<>() : addToProject(request.projectFile, outcome);
    const auto written = request.scoresFile.isEmpty() ? Result<>()
                                                      : writeScores(request.scoresFile, outcome.run,
                                                                    outcome.labels, outcome.root);
    return kept ? written : kept;
}

} // namespace

Result<BatchFindOutcome> batchFind(const BatchFind& request, const MethodRegistry& methods,
                                   const Job& job)
{
    const QString root = normalPath(request.pool);
    const auto scan = checkSettings(request.settings, methods)
                          .and_then([&] { return checkOutputs(request); })
                          .and_then([&] { return scanFolder(root, job); });
    if (!scan) {
        return passOn(scan);
    }
    QStringList warnings{scan->warning()};
    const auto labels = readLabels(request.positives, root, job, warnings);
    if (!labels) {
        return passOn(labels);
    }
    const auto truth = request.truthFile.isEmpty()
                           ? ImageList()
                           : readImageList(request.truthFile, {root}, ListUse::Truth);
    if (!truth) {
        return passOn(truth);
    }

    FileHashes hashes;
    const auto run = find({scan->images, pathsWith(*labels, Label::Positive), request.settings},
                          methods, hashes, job);
    if (!run || run->ending == Ending::Stopped) {
        return run ? stopped() : passOn(run);
    }
    BatchFindOutcome outcome{*run, root, *labels, measureRun(*run, truth->labels)};
    warnings << truth->warning;
    if (!request.truthFile.isEmpty() && !outcome.quality) {
        warnings << u"Nothing was measured: apart from the picks, %1 must label images of the pool "
                    "as both 1 and 0."_s.arg(request.truthFile);
    }
    warnings.removeAll(QString());
    outcome.run.warnings = warnings + run->warnings;
    return writeOutputs(request, outcome).transform([&] { return outcome; });
}

Result<BatchEmbedOutcome> batchEmbed(const BatchEmbed& request, const Job& job)
{
    const QString root = normalPath(request.folder);
    const QString& file = request.featuresFile;
    const auto scan =
        checkEncoder(request.encoder)
            .and_then([&] { return file.isEmpty() ? Result<>() : checkWritable(file); })
            .and_then([&] { return scanFolder(root, job); });
    if (!scan) {
        return passOn(scan);
    }
    QStringList paths;
    for (qsizetype i = request.shard; i < scan->images.size(); i += request.shards) {
        paths << scan->images[i];
    }
    FileHashes hashes;
    auto embedded = embedFiles({paths, request.encoder, !file.isEmpty()}, hashes, job);
    if (!embedded) {
        return passOn(embedded);
    }
    if (embedded->paths.isEmpty() && !paths.isEmpty()) {
        return fail("None of the files in %1 could be read. The first is %2: %3.", root,
                    embedded->skipped.firstKey(), embedded->skipped.first());
    }
    const auto written = file.isEmpty()
                             ? Result<>()
                             : writeFeatures(file, embedded->features, embedded->paths, root);
    QStringList warnings{scan->warning()};
    warnings.removeAll(QString());
    return written.transform(
        [&] { return BatchEmbedOutcome{std::move(*embedded), root, warnings}; });
}

} // namespace kindred
