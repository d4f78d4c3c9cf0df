#pragma once

#include "report/chosenimages.h"

namespace kindred {

/// The sidecar of a.jpg is a.jpg.xmp for the one, and a.xmp for the other.
constexpr QLatin1StringView kDigikamNaming("digikam");
constexpr QLatin1StringView kLightroomNaming("lightroom");

/// Gives each positive image its keywords, and takes from the others those that an earlier export
/// gave. Each sidecar is written whole or left as it is, and one that fails does not cost the
/// others. Returns how many images have a keyword.
Result<qsizetype> writeSidecars(const QString& naming, const Findings& findings,
                                const QList<ChosenImage>& images, const Job& job);

} // namespace kindred
