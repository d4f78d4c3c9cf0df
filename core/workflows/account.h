#pragma once

#include "export/account.h"
#include "workflows/findings.h"

namespace kindred {

/// The words of a report and of a model card.
Account accountOf(const Findings& findings, const QString& note);

} // namespace kindred
