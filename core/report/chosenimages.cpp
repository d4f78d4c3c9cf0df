#include "report/chosenimages.h"

#include "results/predictions.h"
#include "results/sortresults.h"
#include "results/wording.h"

#include <QSet>

namespace kindred {
namespace {

/// Says what an image is. Its index in the run need not be valid.
class Chooser {
public:
    explicit Chooser(const Findings& findings)
        : m_run(&findings.run), m_labels(labelsOf(findings.marks)),
          m_decider(findings.run, findings.sortLabels)
    {
    }

    const Labels& labels() const { return m_labels; }

    ChosenImage chosen(ItemId item, ImageIndex index) const
    {
        ChosenImage image{item};
        if (index.isValid()) {
            image.hash = m_run->images[index].hash;
            image.score = scoreOf(m_run->logits[index]);
        }
        m_run->isSort() ? addClasses(image, index) : addSide(image, index);
        if (image.predictions.isEmpty() && (image.score || image.labeled)) {
            image.predictions = {
                {m_run->isSort() ? kNoClass : sideName(m_run->settings.task, Label::Negative),
                 image.score.transform([](double score) { return 1 - score; })}};
        }
        return image;
    }

private:
    void addSide(ChosenImage& image, ImageIndex index) const
    {
        const Label label = m_labels.value(image.item, Label::None);
        image.labeled = isAnswer(label);
        image.positive =
            index.isValid() ? isPredicted(*m_run, index, m_labels) : label == Label::Positive;
        if (image.positive) {
            image.predictions = {{sideName(m_run->settings.task, Label::Positive), image.score}};
        }
    }

    void addClasses(ChosenImage& image, ImageIndex index) const
    {
        const auto [classes, byPerson] = m_decider.decide(image.item, index);
        image.labeled = byPerson;
        image.positive = !classes.isEmpty();
        for (const QString& name : classes) {
            const qsizetype k = index.isValid() ? m_run->sort.indexOf(name) : -1;
            image.predictions.emplaceBack(
                name, k < 0 ? std::nullopt : std::optional(scoreOf(m_decider.logitsOf(index)[k])));
        }
    }

    const Run* m_run;
    Labels m_labels;
    ClassDecider m_decider;
};

} // namespace

QList<ChosenImage> chooseImages(const Findings& findings, Which which, const Items& selection)
{
    const Run& run = findings.run;
    const Chooser chooser(findings);
    Items named;
    if (which == Which::Labeled || which == Which::Selected) {
        named = which == Which::Selected ? selection
                                         : itemsWith(chooser.labels(), Label::Positive) +
                                               itemsWith(chooser.labels(), Label::Negative);
    }
    QSet<ItemId> waiting(named.begin(), named.end());
    QList<ChosenImage> chosen;
    for (const ImageIndex i : ranking(run)) {
        const RunImage& image = run.images[i];
        if (image.problem.isEmpty() &&
            (which == Which::All || which == Which::Predicted || waiting.remove(image.item))) {
            if (ChosenImage one = chooser.chosen(image.item, i);
                one.positive || which != Which::Predicted) {
                chosen << std::move(one);
            }
        }
    }
    for (const ItemId item : std::as_const(named)) {
        if (waiting.remove(item)) {
            chosen << chooser.chosen(item, {});
        }
    }
    return chosen;
}

QStringList predictionNames(const Findings& findings)
{
    const Run& run = findings.run;
    return run.isSort() ? QStringList{kNoClass} + ClassDecider(run, findings.sortLabels).names()
                        : QStringList{sideName(run.settings.task, Label::Negative),
                                      sideName(run.settings.task, Label::Positive)};
}

QString keywordFor(const Findings& findings, const QString& prediction)
{
    const bool named = !findings.run.isSort() && !findings.run.isDrift() &&
                       !findings.conceptName.isEmpty() &&
                       !isDefaultConceptName(findings.conceptName);
    return named ? findings.conceptName : prediction;
}

} // namespace kindred
