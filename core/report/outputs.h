#pragma once

// The things that can be exported. The commands' options and the window's dialog are built from
// this.

#include "compute/features.h"
#include "compute/result.h"
#include "dataset/item.h"
#include "report/htmlreport.h"

#include <QMap>
#include <QStringList>

#include <optional>

namespace kindred {

/// In the order in which they are listed and written.
enum class Output : std::uint8_t {
    Scores,
    LabelList,
    Paths,
    Features,
    Copies,
    Links,
    FiftyOne,
    Plots,
    Report,
    ModelFolder,
    Maps,
    Boxes,
    MegaDetector,
    Sidecars,
    Events
};

/// The others are a person's labels.
constexpr bool comesFromRun(Output output)
{
    return output != Output::LabelList && output != Output::Boxes;
}

enum class Which : std::uint8_t { Predicted, Labeled, All, Selected };

struct OutputKind {
    Output output;
    /// The option that asks for it, and its key in `--json`.
    QString option;
    QString key;
    QString title;
    /// A folder's has no ending.
    QString usualName;
    QString help;
    /// What it counts, if anything.
    QString unit{};
    /// The images that it takes unless told. Empty if it offers no choice.
    std::optional<Which> images{};

    /// An output that goes beside each image has one of these as its target, and no path.
    QStringList namings{};

    bool isFolder() const { return namings.isEmpty() && !usualName.contains(u'.'); }
};

const QList<OutputKind>& outputKinds();
const OutputKind& kindOf(Output output);

struct ExportRequest {
    QMap<Output, QString> targets{};
    std::optional<Which> images{};
    /// For `Which::Selected`.
    Items selection{};
    /// Goes into the report and the model card.
    QString note{};
    /// Whether copies and links keep their subfolders.
    bool keepsFolders = false;

    bool needsRun() const { return std::ranges::any_of(targets.keys(), comesFromRun); }
    bool needsPlots() const
    {
        return targets.contains(Output::Plots) || targets.contains(Output::Report);
    }
};

/// Says, before long work starts, why a target cannot be written. None may be another's, or replace
/// one of `inputs`. No export of pictures may lie in one of the `pools`, which would take them for
/// new images.
Result<> checkTargets(const ExportRequest& request, const QStringList& inputs,
                      const QStringList& pools);

} // namespace kindred
