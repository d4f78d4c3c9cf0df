#include "report/scorefile.h"

#include "dataset/lists/csv.h"
#include "platform/files.h"
#include "results/predictions.h"

#include <QDir>
#include <QTimeZone>
#include <Qt>

#include <cmath>
#include <numeric>
#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {

Result<> writeScores(const QString& file, const Run& run, const Labels& labels, const QString& root)
{
    const QDir base(root);
    QByteArray text = csvLine({u"path"_s, u"score"_s, u"prediction"_s, u"status"_s, u"label"_s,
                               u"p_value"_s, u"x"_s, u"y"_s, u"group"_s, u"time"_s});
    for (const ImageIndex i : ranking(run)) {
        const RunImage& image = run.images[i];
        const bool scored = image.problem.isEmpty();
        const Label label = labels.value(image.item, Label::None);
        const bool predicted = scored || isAnswer(label);
        const QString path = csvPath(base.relativeFilePath(image.item.path()));
        const QString group = image.group.isEmpty() ? path : csvPath(image.group.text());
        text +=
            csvLine({path, scored ? QString::number(scoreOf(run.logits[i]), 'g', 15) : QString(),
                     predicted ? QString::number(isPredicted(run, i, labels) ? 1 : 0) : QString(),
                     scored ? u"ok"_s : image.problem.text(),
                     isAnswer(label) ? QString::number(std::to_underlying(label)) : QString(),
                     image.pValue > 0 ? QString::number(image.pValue, 'g', 6) : QString(),
                     image.peak.isValid() ? QString::number(image.peak.x, 'f', 4) : QString(),
                     image.peak.isValid() ? QString::number(image.peak.y, 'f', 4) : QString(),
                     scored ? group : QString(),
                     image.taken == 0 ? QString()
                                      : QDateTime::fromSecsSinceEpoch(image.taken, QTimeZone::UTC)
                                            .toString(Qt::ISODate)
                                            .chopped(1)});
    }
    return writeFile(file, text);
}

} // namespace kindred
