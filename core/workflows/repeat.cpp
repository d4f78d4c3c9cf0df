#include "workflows/repeat.h"

#include "base/locations.h"
#include "export/labels.h"
#include "export/scores.h"
#include "lists/csv.h"

#include <QRegularExpression>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString commandLine(QStringList words)
{
    static const QRegularExpression special(uR"([^\w./=@+-])"_s);
    for (QString& word : words) {
        if (word.contains(special)) {
            word = u'\'' + word.replace(u'\'', uR"('\'')"_s) + u'\'';
        }
    }
    return u"kindred %1 --out scores.csv"_s.arg(words.join(u' '));
}

QStringList groupAndFlagOptionsOf(const RunSettings& settings)
{
    QStringList words;
    if (settings.groupBy != RunSettings().groupBy) {
        words << u"--group-by"_s << settings.groupBy;
    }
    if (settings.falseFlags != kDefaultFalseFlags) {
        words << u"--false-flags"_s
              << QString::number(settings.falseFlags, 'f', QLocale::FloatingPointShortest);
    }
    return words;
}

QStringList optionsOf(const RunSettings& settings)
{
    QStringList words{u"--method"_s,  settings.method,
                      u"--encoder"_s, lastingName(settings.encoder),
                      u"--seed"_s,    QString::number(settings.seed)};
    words << groupAndFlagOptionsOf(settings);
    if (settings.prior) {
        words << u"--prior"_s
              << QString::number(*settings.prior, 'f', QLocale::FloatingPointShortest);
    }
    if (const Crop& crop = settings.encoder.preparation.crop; crop != Crop()) {
        words << u"--crop"_s << crop.text();
    }
    if (const auto white = settings.encoder.preparation.white) {
        words << u"--white"_s << QString::number(*white);
    }
    for (const Settings& options : {settings.options, settings.encoder.settings}) {
        for (const auto& [name, value] : options) {
            words << u"--set"_s
                  << QString::fromStdString(name) + u'=' + QString::fromStdString(value);
        }
    }
    return words;
}

/// Whether a person did something that no option says.
bool wasSteered(const Run& run)
{
    const auto beyondLists = [&](const Correction& correction) {
        return run.shift || !isAnswer(correction.label) || correction.fromStep > 0;
    };
    return std::ranges::any_of(run.corrections, beyondLists) || run.ending == Ending::Stopped ||
           (run.stop.reason == "user" && !run.settings.options.contains("rounds"));
}

} // namespace

Repeat repeatOf(const Findings& findings)
{
    const Run& run = findings.run;
    Repeat repeat{.command = {},
                  .remarks = {u"It scores whatever the folder holds when it is run."_s}};
    if (run.applied) {
        const QStringList words{u"score"_s, run.applied->model, run.pool, u"--set"_s,
                                u"precision="_s + precisionIn(run.features)};
        repeat.command = commandLine(words + groupAndFlagOptionsOf(run.settings));
        return repeat;
    }
    if (run.sources.isEmpty() && run.shift) {
        repeat.listName = u"reference.csv"_s;
        repeat.list = csvLine({u"path"_s});
        for (const RunImage& image : run.picks) {
            repeat.list += csvLine({image.path});
        }
    } else if (run.sources.isEmpty()) {
        repeat.listName = u"labels.csv"_s;
        repeat.list = labelsCsv(run.marks, {});
    }
    const QString pool = run.pool.isEmpty() ? commonRoot(run.images, {}) : run.pool;
    if (run.pool.isEmpty() && std::ranges::any_of(findings.roots, [&](const QString& root) {
            return isInside(root, pool);
        })) {
        repeat.remarks
            << u"The images came from several folders, and the command takes the one that holds them all. If that has other images too, gather copies or links to the right ones first."_s;
    }
    QStringList words{nameOf(run.settings.task), pool};
    for (const QString& source :
         run.sources.isEmpty() ? QStringList{repeat.listName} : run.sources) {
        words << (run.shift ? u"--reference"_s : u"--positives"_s) << source;
    }
    repeat.command = commandLine(words + optionsOf(run.settings));
    if (wasSteered(run)) {
        repeat.remarks
            << u"This run was also corrected or stopped by hand, which the command leaves out, so its scores will differ."_s;
    }
    if (run.threshold != run.ownThreshold) {
        repeat.remarks
            << u"Its predictions use a threshold of %1, which was moved for this report."_s.arg(
                   QString::number(run.ownThreshold, 'g', 3));
    }
    return repeat;
}

} // namespace kindred
