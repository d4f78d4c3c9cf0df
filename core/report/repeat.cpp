#include "report/repeat.h"

#include "dataset/lists/csv.h"
#include "platform/paths.h"
#include "report/labelfile.h"
#include "report/sharedpaths.h"
#include "results/measures.h"

#include <QLocale>
#include <QRegularExpression>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString quoted(QString word)
{
    static const QRegularExpression special(uR"([^\w./=@+-])"_s);
    return word.contains(special) ? u'\'' + word.replace(u'\'', uR"('\'')"_s) + u'\'' : word;
}

/// Completes `repeat`. `listed` are the paths in its list.
void setCommand(Repeat& repeat, const QStringList& words, const QStringList& listed,
                const SharedPaths& paths)
{
    QStringList shown;
    QStringList elsewhere;
    for (const QString& word : words) {
        const QString shared = paths.of(word);
        // A name that starts with a hyphen would pass for an option.
        shown << quoted(shared != word && shared.startsWith(u'-') ? u"./"_s + shared : shared);
    }
    for (const QString& word : words + listed) {
        if (isAbsolutePath(word) && !paths.isNearPool(word)) {
            elsewhere << paths.of(word);
        }
    }
    repeat.command = u"kindred %1 --out scores.csv"_s.arg(shown.join(u' '));
    QString where = u"Run it in the folder that holds “%1”."_s.arg(paths.of(paths.pool()));
    if (!elsewhere.isEmpty()) {
        where += u" First put a copy of “%1” there%2, or give its full path."_s.arg(
            elsewhere.first(), elsewhere.size() > 1
                                   ? u" and of each other file or folder that it names"_s
                                   : QString());
    }
    repeat.remarks.prepend(where);
}

QStringList optionsSharedWithScore(const RunSettings& settings)
{
    QStringList words;
    if (settings.groupBy != RunSettings().groupBy) {
        words << u"--group-by"_s << settings.groupBy;
    }
    if (settings.encoder.detail != Detail::Auto) {
        words << u"--detail"_s << nameOf(settings.encoder.detail);
    }
    if (settings.falseFlags != kDefaultFalseFlags) {
        words << u"--false-flags"_s
              << QString::number(settings.falseFlags, 'f', QLocale::FloatingPointShortest);
    }
    return words;
}

QStringList optionsOf(const Run& run)
{
    const RunSettings& settings = run.settings;
    QStringList words = run.isSort() ? QStringList() : QStringList{u"--method"_s, settings.method};
    if (run.isSort() && run.sort.overlap) {
        words << u"--overlap"_s;
    }
    if (!settings.detections.isEmpty()) {
        words << u"--detections"_s << settings.detections;
    }
    for (const FeatureFile& file : settings.encoder.featureFiles) {
        words << u"--features"_s << file.path;
    }
    if (!settings.encoder.isImported()) {
        words << u"--encoder"_s << lastingName(settings.encoder);
    }
    if (!settings.words.isEmpty()) {
        words << u"--words"_s << settings.words;
    }
    if (!run.isSort()) {
        words << u"--seed"_s << QString::number(settings.seed);
    }
    words << optionsSharedWithScore(settings);
    if (settings.prior) {
        words << u"--prior"_s
              << QString::number(*settings.prior, 'f', QLocale::FloatingPointShortest);
    }
    const auto [crop, rendering] =
        settings.encoder.isImported() ? Preparation() : settings.encoder.preparation;
    if (crop != Crop()) {
        words << u"--crop"_s << crop.text();
    }
    const auto& [range, bands] = rendering;
    if (range) {
        words << u"--range="_s + range->text();
    }
    if (!bands.isEmpty()) {
        words << u"--bands"_s << bandsText(bands);
    }
    for (const Settings& options : {settings.options, settings.encoder.settings}) {
        for (const auto& [name, value] : options) {
            words << u"--set"_s
                  << QString::fromStdString(name) + u'=' + QString::fromStdString(value);
        }
    }
    return words;
}

QString examplesOption(const Run& run)
{
    if (run.isSort()) {
        return u"--labels"_s;
    }
    return run.isDrift() ? u"--reference"_s : u"--positives"_s;
}

/// Whether a person did something that no option says.
bool wasSteered(const Run& run)
{
    const auto beyondLists = [&](const Correction& correction) {
        return run.isDrift() || !isAnswer(correction.label) || correction.fromStep > 0;
    };
    return std::ranges::any_of(run.corrections, beyondLists) ||
           run.training.ending == Ending::Stopped ||
           (run.training.stop.reason == "user" && !run.settings.options.contains("rounds"));
}

} // namespace

Repeat repeatOf(const Findings& findings)
{
    const Run& run = findings.run;
    Repeat repeat{.command = {},
                  .remarks = {u"It scores whatever the folder holds when it is run."_s}};
    const SharedPaths paths(findings);
    if (run.applied) {
        const QStringList words{u"score"_s, run.applied->model, run.poolFolder, u"--set"_s,
                                u"precision="_s + run.featureKey.precision};
        setCommand(repeat, words + optionsSharedWithScore(run.settings), {}, paths);
        return repeat;
    }
    const QString& pool = paths.pool();
    // A list's paths may start from the pool, or from the list's own folder.
    const auto inList = [&](const QString& path) {
        return isInside(path, pool) ? pathWithin(path, pool) : paths.of(path);
    };
    QStringList listed;
    if (run.sources.isEmpty() && run.isDrift()) {
        listed = pathsOf(itemsOf(run.picks));
        repeat.listName = u"reference.csv"_s;
        repeat.list = csvLine({u"path"_s});
        for (const QString& path : std::as_const(listed)) {
            repeat.list += csvLine({csvPath(inList(path))});
        }
    } else if (run.sources.isEmpty() && run.isSort()) {
        listed = pathsOf(run.sortLabels.items());
        repeat.listName = u"labels.csv"_s;
        repeat.list = classLabelsCsv(run.sortLabels,
                                     [&](ItemId item) { return csvPath(inList(item.path())); });
    } else if (run.sources.isEmpty() && !run.marks.isEmpty()) {
        listed = pathsOf(run.marks.keys());
        repeat.listName = u"labels.csv"_s;
        repeat.list =
            labelsCsv(run.marks, [&](ItemId item) { return csvPath(inList(item.path())); });
    }
    if (run.poolFolder.isEmpty() && std::ranges::any_of(findings.roots, [&](const QString& root) {
            return isInside(root, pool);
        })) {
        repeat.remarks
            << u"The images came from several folders, and the command takes the one that holds them all. If that has other images too, gather copies or links to the right ones first."_s;
    }
    QStringList words{run.taskName(), pool};
    for (const QString& source :
         repeat.listName.isEmpty() ? run.sources : QStringList{repeat.listName}) {
        words << examplesOption(run) << source;
    }
    setCommand(repeat, words + optionsOf(run), listed, paths);
    if (wasSteered(run)) {
        repeat.remarks
            << u"This run was also corrected or stopped by hand, which the command leaves out, so its scores will differ."_s;
    }
    if (run.sources.isEmpty() &&
        std::ranges::any_of(run.marks, [](const Mark& mark) { return !mark.boxes.isEmpty(); })) {
        repeat.remarks
            << (run.isSort()
                    ? u"This run also learned from boxes, which the command leaves out."_s
                    : u"This run also learned from boxes. Export them, and give that file as a second --positives."_s);
    }
    if (std::ranges::any_of(run.sort.classes, [](const ClassResult& one) {
            return one.threshold != one.ownThreshold;
        })) {
        repeat.remarks
            << u"Its predictions use a threshold of 0.5 for every class, and some were moved for this report."_s;
    }
    if (run.threshold != run.ownThreshold) {
        repeat.remarks
            << u"Its predictions use a threshold of %1, which was moved for this report."_s.arg(
                   QString::number(run.ownThreshold, 'g', 3));
    }
    return repeat;
}

} // namespace kindred
