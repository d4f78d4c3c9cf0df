#include "report/scorefile.h"

#include "base/errors.h"
#include "dataset/lists/csv.h"
#include "platform/files.h"
#include "report/chosenimages.h"
#include "results/events.h"
#include "results/predictions.h"
#include "results/sortresults.h"
#include "results/wording.h"

#include <QDir>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString scoreCell(float logit)
{
    return std::isnan(logit) ? QString() : QString::number(scoreOf(logit), 'g', 15);
}

QStringList cellsOfImage(const RunImage& image, float logit, bool predicted, Label label,
                         const QDir& root)
{
    const bool scored = image.problem.isEmpty();
    const QString path = csvPath(root.relativeFilePath(image.item.path()));
    const QString group = image.group.isEmpty() ? path : csvPath(image.group.text());
    return {path,
            scored ? scoreCell(logit) : QString(),
            scored || isAnswer(label) ? QString::number(predicted ? 1 : 0) : QString(),
            scored ? u"ok"_s : image.problem.text(),
            isAnswer(label) ? QString::number(std::to_underlying(label)) : QString(),
            image.pValue > 0 ? QString::number(image.pValue, 'g', 6) : QString(),
            image.peak.isValid() ? QString::number(image.peak.x, 'f', 4) : QString(),
            image.peak.isValid() ? QString::number(image.peak.y, 'f', 4) : QString(),
            scored ? group : QString(),
            timeText(image.taken)};
}

} // namespace

Result<> writeScores(const QString& file, const Findings& findings)
{
    const Run& run = findings.run;
    const Labels labels = labelsOf(findings.marks);
    const ClassDecider decider(run, findings.sortLabels);
    const QDir root(findings.root());
    QStringList header{u"path"_s,    u"score"_s, u"prediction"_s, u"status"_s, u"label"_s,
                       u"p_value"_s, u"x"_s,     u"y"_s,          u"group"_s,  u"time"_s};
    if (run.isSort()) {
        header << u"class"_s;
        for (const ClassResult& one : run.sort.classes) {
            header << u"score_"_s + one.name;
        }
    }
    QByteArray text = csvLine(header);
    for (const ImageIndex i : ranking(run)) {
        const RunImage& image = run.images[i];
        const QStringList classes =
            run.isSort() ? decider.decide(image.item, i).classes : QStringList();
        QStringList cells = cellsOfImage(
            image, run.logits[i], run.isSort() ? !classes.isEmpty() : isPredicted(run, i, labels),
            labels.value(image.item, Label::None), root);
        if (run.isSort()) {
            cells << csvText(classes.join(u';'));
            std::ranges::transform(decider.logitsOf(i), std::back_inserter(cells), scoreCell);
        }
        text += csvLine(cells);
    }
    return writeFile(file, text);
}

Result<qsizetype> writeEvents(const QString& file, const Findings& findings)
{
    const Run& run = findings.run;
    const QDir root(findings.root());
    const QList<Event> events = eventsOf(run, labelsOf(findings.marks), findings.sortLabels);
    QByteArray text = csvLine({u"group"_s, u"start"_s, u"end"_s, u"images"_s, u"hits"_s, u"best"_s,
                               u"score"_s, u"class"_s});
    const QString keyword = keywordFor(findings, sideName(run.settings.task, Label::Positive));
    for (const Event& event : events) {
        const QString outsideSort = event.hits > 0 ? keyword : QString();
        text += csvLine({csvPath(nameOf(event, run, root.path())), timeText(event.start),
                         timeText(event.end), QString::number(event.images.size()),
                         QString::number(event.hits),
                         csvPath(root.relativeFilePath(run.images[event.best].item.path())),
                         scoreCell(run.logits[event.best]),
                         csvText(run.isSort() ? event.classes.join(u';') : outsideSort)});
    }
    TRY(writeFile(file, text));
    return events.size();
}

} // namespace kindred
