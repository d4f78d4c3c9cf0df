#include "ui/widgets/pathfield.h"

#include "ui/charts/look.h"

#include <QBoxLayout>
#include <QDir>
#include <QLineEdit>
#include <QToolButton>

using namespace Qt::StringLiterals;

namespace kindred {

PathField::PathField(const char* name, QString base,
                     const std::function<QString(const QString&)>& browse)
    : m_base(std::move(base)), m_edit(new QLineEdit)
{
    m_edit->setObjectName(name);
    m_edit->setPlaceholderText(tr("A path, or a name in ") + m_base);
    auto* button = new QToolButton;
    button->setIcon(lineIcon(u"open"_s));
    button->setText(tr("Browse"));
    button->setToolTip(button->text());
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(m_edit, 1);
    layout->addWidget(button);
    // A label's key goes only to a widget that accepts the focus.
    setFocusPolicy(Qt::StrongFocus);
    setFocusProxy(m_edit);

    connect(m_edit, &QLineEdit::textChanged, this, &PathField::changed);
    connect(button, &QToolButton::clicked, this, [this, browse] {
        if (const QString chosen = browse(path().isEmpty() ? m_base : path()); !chosen.isEmpty()) {
            setPath(chosen);
        }
    });
}

QString PathField::path() const
{
    const QString typed = m_edit->text().trimmed();
    if (typed.startsWith("~/"_L1)) {
        return QDir::cleanPath(QDir::homePath() + typed.sliced(1));
    }
    return typed.isEmpty() ? QString() : QDir::cleanPath(QDir(m_base).absoluteFilePath(typed));
}

void PathField::setPath(const QString& path)
{
    m_edit->setText(path);
}

} // namespace kindred
