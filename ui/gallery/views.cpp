#include "ui/gallery/views.h"

#include <array>

#include "base/translation.h"

using namespace Qt::StringLiterals;

namespace kindred {

const ViewFacts& factsOf(View view)
{
    static const std::array<ViewFacts, kViewCount> facts{{
        {tr("All"), tr("All"), u"Ctrl+1"_s, Origin::Browsing, tr("Every image of the pool.")},
        {tr("Ask"), {}, u"A"_s, Origin::Unsure, tr("The images that would teach Sort most.")},
        {tr("Picks"), tr("Marked"), u"Ctrl+2"_s, Origin::Review,
         tr("The images that you pressed {P} on.")},
        {tr("Suggested"), tr("Flagged"), u"Ctrl+3"_s, Origin::Suggested,
         tr("Unlabeled images, highest score first.")},
        {tr("Unsure"),
         {},
         u"Ctrl+4"_s,
         Origin::Unsure,
         tr("Nearest to the threshold first. These teach the model most.")},
        {tr("Varied"),
         {},
         u"Ctrl+5"_s,
         Origin::Diverse,
         tr("Likely hits that are unlike your picks so far.")},
        {{}, tr("Reference"), u"Ctrl+4"_s, Origin::Review, tr("The images that you trust.")},
        {{},
         tr("How it differs"),
         u"Ctrl+5"_s,
         Origin::Review,
         tr("How, where and when the pool has shifted.")},
        {tr("Where to cut"),
         {},
         {},
         Origin::Unsure,
         tr("Answer each image with {P} or {X}, to settle where the wanted ones end.")},
        {tr("How common"),
         {},
         u"Ctrl+6"_s,
         Origin::Sample,
         tr("Answer each image in turn with {P} or {X}, to measure how common yours are.")},
        {tr("What is missed"), tr("What is missed"), u"Ctrl+7"_s, Origin::Audit,
         tr("Answer each image in turn with {P} or {X}, to measure how many are missed.")},
        {tr("Round"), tr("Round"), u"Ctrl+8"_s, Origin::Review,
         tr("What one round of the run changed.")},
        {tr("All rounds"), tr("All rounds"), u"Ctrl+9"_s, Origin::Review,
         tr("A row of images for each round of the run.")},
        {tr("Similar"), tr("Similar"), u"Ctrl+0"_s, Origin::Similar,
         tr("Most like the image that you chose first.")},
        {tr("Lassoed"), tr("Lassoed"), u"Ctrl+0"_s, Origin::Map,
         tr("The images that you circled on the map.")},
        {tr("Compare"), tr("Compare"), u"Ctrl+0"_s, Origin::Review,
         tr("The images that only one of two runs puts above its threshold.")},
        {tr("Chosen"),
         {},
         {},
         Origin::Review,
         tr("The images of the row that you chose under Classes.")},
    }};
    return facts.at(std::to_underlying(view));
}

std::optional<Stage> stageOf(View view)
{
    if (view == View::All || view == View::Positives || view == View::Reference) {
        return Stage::Examples;
    }
    if (isList(view) && view != View::Compare) {
        return std::nullopt;
    }
    return isBlind(view) ? Stage::Check : Stage::Review;
}

} // namespace kindred
