#pragma once

#include "compute/methods/options.h"

#include <QWidget>

class QFormLayout;

namespace kindred {

/// A form built from declared options.
class OptionForm : public QWidget {
    Q_OBJECT

public:
    OptionForm();

    void setOptions(const std::vector<OptionSpec>& specs, const Settings& values);
    /// As typed, without those left at their default.
    Settings values() const;

Q_SIGNALS:
    void edited();

private:
    QFormLayout* m_layout;
    std::vector<std::pair<OptionSpec, QWidget*>> m_fields;
};

} // namespace kindred
