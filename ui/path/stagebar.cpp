#include "ui/path/stagebar.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

using namespace Qt::StringLiterals;

namespace kindred {

StageBar::StageBar()
{
    setObjectName("steps");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(3);
    layout->addStretch();
    const QList<std::pair<QString, QString>> stages{
        {tr("Examples"), tr("Show Kindred what you want, or what you trust.")},
        {tr("Review"), tr("Go through what it has found, and correct it.")},
        {tr("Check"),
         tr("Settle the threshold, and measure how much is right and how much is missed.")},
        {tr("Export"), tr("Save the results, a report or the model.")}};
    for (const auto& [name, help] : stages) {
        const auto stage = static_cast<Stage>(m_buttons.size());
        if (stage != Stage::Examples) {
            auto* arrow = new QLabel(u"›"_s);
            arrow->setForegroundRole(QPalette::PlaceholderText);
            layout->addWidget(arrow);
        }
        auto* button = new QToolButton;
        m_buttons << button;
        button->setObjectName(u"stage%1"_s.arg(m_buttons.size()));
        button->setText(u"%1  %2"_s.arg(m_buttons.size()).arg(name));
        button->setToolTip(help);
        button->setCheckable(true);
        connect(button, &QToolButton::clicked, this, [this, button, stage](bool checked) {
            // Only `showStage` moves the mark.
            button->setChecked(!checked);
            Q_EMIT chosen(stage);
        });
        layout->addWidget(button);
    }
    layout->addStretch();
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    setEnabled(false);
}

void StageBar::showStage(Stage stage, bool hasResult)
{
    setEnabled(true);
    for (qsizetype i = 0; i < m_buttons.size(); ++i) {
        const bool current = static_cast<Stage>(i) == stage;
        m_buttons[i]->setChecked(current);
        m_buttons[i]->setEnabled(i == 0 || current || hasResult);
    }
}

} // namespace kindred
