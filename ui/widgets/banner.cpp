#include "ui/widgets/banner.h"

#include "base/errors.h"
#include "base/log.h"
#include "ui/charts/look.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

using namespace Qt::StringLiterals;

namespace kindred {

Banner::Banner() : m_label(plainLabel()), m_button(new QPushButton(tr("Act on this")))
{
    m_label->setObjectName("banner");
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // A long path must not widen the window.
    m_label->setMinimumWidth(1);
    m_button->setObjectName("offer");
    // Another offer may come while this one is acted on.
    connect(m_button, &QPushButton::clicked, this, [this] {
        const auto act = m_act;
        act();
    });
    auto* dismiss = new QToolButton;
    dismiss->setIcon(lineIcon(u"close"_s));
    dismiss->setAutoRaise(true);
    dismiss->setText(tr("Dismiss"));
    dismiss->setToolTip(dismiss->text());
    connect(dismiss, &QToolButton::clicked, this, &Banner::clear);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(14, 6, 6, 6);
    layout->addWidget(m_label, 1);
    layout->addWidget(m_button, 0, Qt::AlignTop);
    layout->addWidget(dismiss, 0, Qt::AlignTop);
    hide();
}

void Banner::add(const QString& message)
{
    constexpr qsizetype kShown = 3;
    qCInfo(logSession) << "The banner says" << message;
    m_messages.removeAll(message);
    m_messages << message;
    m_messages = m_messages.last(std::min(kShown, m_messages.size()));
    refresh();
    Q_EMIT added();
}

void Banner::offer(const QString& message, const QString& button, std::function<void()> act)
{
    m_offer = message;
    m_act = std::move(act);
    m_button->setText(button);
    refresh();
    Q_EMIT added();
}

void Banner::withdrawOffer(const QString& button)
{
    if (m_button->text() == button) {
        m_offer.clear();
        refresh();
    }
}

void Banner::withdraw(const QString& message)
{
    m_messages.removeAll(message);
    refresh();
}

void Banner::refresh()
{
    const QStringList lines = m_offer.isEmpty() ? m_messages : QStringList{m_offer} + m_messages;
    m_label->setText(lines.join(u'\n'));
    m_button->setVisible(!m_offer.isEmpty());
    setVisible(!lines.isEmpty());
}

bool Banner::check(const Result<>& result)
{
    if (!result) {
        add(messageOf(result.error()));
    }
    return result.has_value();
}

void Banner::clear()
{
    m_messages.clear();
    m_offer.clear();
    refresh();
}

void Banner::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    QColor color = seriesColor(1, palette());
    painter.fillRect(0, 0, 4, height(), color);
    color.setAlpha(40);
    painter.fillRect(rect(), color);
}

} // namespace kindred
