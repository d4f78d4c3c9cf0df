#include "report/modelcard.h"

#include "base/words.h"

#include <QRegularExpression>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Text that Markdown shows as it is, on one line.
QString literal(const QString& text)
{
    static const QRegularExpression markup(uR"(([\\`*_\[\]<>|&~#$]))"_s);
    return text.simplified().replace(markup, uR"(\\1)"_s);
}

QString bullets(const QStringList& items)
{
    QString text;
    for (const QString& item : items) {
        text += u"- "_s + literal(item) + u'\n';
    }
    return text;
}

QStringList limitsOnNewImages(const SavedModel& model)
{
    QStringList limits;
    if (model.settings.task == Task::Find) {
        limits
            << u"The threshold suits the training pool. Where wanted images are rarer, more of those that reach it are wrong."_s
            << u"It has not been tested on other cameras, seasons or subjects. Check a sample of its results there first."_s;
    } else {
        limits
            << (model.guard.empty()
                    ? u"The score of the ONNX files may know only the kinds of shift that the training pool had. kindred score also flags images that are odd in other ways."_s
                    : u"An image is also flagged for being odd beside the reference, in any way. That flags about %1 of sound images."_s
                          .arg(percentText(model.settings.falseFlags)));
    }
    if (model.settings.task == Task::Find && !model.guard.empty()) {
        limits
            << u"It gives a score near 0 to an image that is unlike all that it was trained on."_s;
    }
    if (model.settings.task == Task::Drift || !model.guard.empty() ||
        std::ranges::contains(model.head, Layer::Kind::Distances, &Layer::kind)) {
        limits
            << u"The files hold features of training images, or means of them. Share them as you would share the images."_s;
    }
    return limits;
}

QStringList aboutReferenceScores(const SavedModel& model)
{
    const auto& scores = model.referenceScores;
    const auto flagged =
        std::ranges::count_if(scores, [&](float score) { return score >= model.threshold; });
    return scores.empty()
               ? QStringList()
               : QStringList{
                     u"Judging by %1 held out in turn, roughly %2 of sound images reach the threshold by the method's score alone. Expect such false flags in every batch."_s
                         .arg(countText(std::ssize(scores), u"reference image"_s),
                              percentText(static_cast<double>(flagged) /
                                          static_cast<double>(scores.size())))};
}

QString aboutInput(const Rendering& rendering)
{
    const QStringList ends = rendering.range.value_or(ValueRange{0, 255}).text().split(u':');
    return u"In the input, %1 is black and %2 is white.%3%4"_s.arg(
        ends.first(), ends.last(),
        rendering.range
            ? u" Pass the file's own values, but stretch those of an 8-bit file over that range."_s
            : QString(),
        rendering.bands.isEmpty()
            ? QString()
            : u" The three channels are the file's bands %1."_s.arg(bandsText(rendering.bands)));
}

QString aboutScore(const SavedModel& model)
{
    if (!model.sort.classes.isEmpty()) {
        return u"This Kindred model gives an image a score from 0 to 1 for each of these classes, in this order. An image that reaches no threshold is none of these."_s;
    }
    return u"This Kindred model gives an image a score from 0 to 1. From %1 upwards, it counts as %2."_s
        .arg(QString::number(model.threshold, 'g', 3), model.settings.task == Task::Find
                                                           ? u"like the examples"_s
                                                           : u"shifted from the reference"_s);
}

QString aboutClasses(const SortResult& sort)
{
    QStringList classes;
    for (const ClassResult& one : sort.classes) {
        classes << u"“%1”, from %2 upwards"_s.arg(one.name, QString::number(one.threshold, 'g', 3));
    }
    return classes.isEmpty() ? QString() : u"\n\n"_s + bullets(classes).trimmed();
}

} // namespace

QByteArray modelCard(const SavedModel& model, const ReportSummary& training)
{
    QStringList facts;
    for (const auto& [name, value] : training.facts) {
        facts << name + u": "_s + value;
    }
    return uR"(# Model card: %1

%2%3
%4
## What it was trained on

%5
## What its figures mean

%6
## Where not to trust it

%7
## Using it

Run `kindred score MODEL_DIR FOLDER --out scores.csv`, or give `pipeline.onnx` to any ONNX runtime.
Its input `image` is one upright picture of any size, as float32 H x W x 3 in RGB. It does the
cropping and resizing itself, and its output is `score`. %8%9
)"_s.arg(
        literal(training.title), aboutScore(model), aboutClasses(model.sort),
        training.note.isEmpty() ? QString() : u"\nNote: "_s + literal(training.note) + u'\n',
        bullets(facts),
        bullets(QStringList{training.question + u' ' + training.answer} + training.figures +
                aboutReferenceScores(model)),
        bullets(training.limits + limitsOnNewImages(model)),
        (model.patches.empty()
             ? QString()
             : u"Its output `map` says where it saw something, from 0 for nothing to 1 and above. "_s) +
            aboutInput(model.settings.encoder.preparation.rendering),
        model.pixels
            ? QString()
            : u"\nThe files include the encoder's pretrained weights, whose licence applies."_s)
        .toUtf8();
}

} // namespace kindred
