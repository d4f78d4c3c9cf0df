#include "ui/runs/optionform.h"

#include "ui/charts/look.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

namespace kindred {

OptionForm::OptionForm() : m_layout(new QFormLayout(this))
{
    m_layout->setContentsMargins(0, 0, 0, 0);
}

void OptionForm::setOptions(const std::vector<OptionSpec>& specs, const Settings& values)
{
    m_fields.clear();
    while (m_layout->rowCount() > 0) {
        m_layout->removeRow(0);
    }
    for (const OptionSpec& spec : specs) {
        const QString name = QString::fromStdString(spec.name);
        const QString value =
            values.contains(spec.name) ? QString::fromStdString(values.at(spec.name)) : QString();
        QWidget* field = nullptr;
        if (spec.type == OptionSpec::Type::Choice) {
            auto* box = new QComboBox;
            for (const std::string& choice : spec.choices) {
                box->addItem(QString::fromStdString(choice));
            }
            box->setCurrentText(value);
            connect(box, &QComboBox::activated, this, &OptionForm::edited);
            field = box;
        } else {
            auto* line = new QLineEdit(value);
            line->setPlaceholderText(QString::fromStdString(spec.defaultValue));
            connect(line, &QLineEdit::editingFinished, this, &OptionForm::edited);
            field = line;
        }
        field->setObjectName(name);
        field->setAccessibleName(name);
        field->setToolTip(
            plainTip(QString::fromStdString(spec.help + "\nIt takes " + spec.allowed() + '.')));
        m_layout->addRow(name, field);
        m_fields.emplace_back(spec, field);
    }
}

Settings OptionForm::values() const
{
    Settings values;
    for (const auto& [spec, field] : m_fields) {
        const auto* line = qobject_cast<QLineEdit*>(field);
        const QString text = line == nullptr ? qobject_cast<QComboBox*>(field)->currentText()
                                             : line->text().trimmed();
        if (!text.isEmpty() && text.toStdString() != spec.defaultValue) {
            values[spec.name] = text.toStdString();
        }
    }
    return values;
}

} // namespace kindred
