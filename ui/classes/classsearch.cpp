#include "ui/classes/classsearch.h"

#include "base/words.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QVBoxLayout>

namespace kindred {

ClassSearch::ClassSearch(const TaskSession& session, QWidget* parent)
    : QDialog(parent), m_classes(session.book().classes().names()), m_text(new QLineEdit),
      m_matches(new QListWidget)
{
    for (const auto& [taskId, name] : session.siblings().value_or(QList<NamedTask>())) {
        const bool unused = isDefaultConceptName(name) &&
                            session.project().file().labels(taskId).value_or(Marks()).isEmpty();
        if (!unused && !m_classes.contains(name)) {
            m_concepts << name;
        }
    }
    m_text->setObjectName("className");
    m_text->setAccessibleName(tr("Class name"));
    m_text->setPlaceholderText(tr("Type a name, and press Enter"));
    m_text->setMaxLength(kMaxNameLength);
    m_matches->setObjectName("classMatches");
    m_matches->setAccessibleName(tr("Matching classes"));
    m_matches->setFocusPolicy(Qt::NoFocus);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_text);
    layout->addWidget(m_matches);
    resize(380, 300);

    connect(m_text, &QLineEdit::textChanged, this, &ClassSearch::refill);
    connect(m_text, &QLineEdit::returnPressed, this, &QDialog::accept);
    connect(m_matches, &QListWidget::itemClicked, this, &QDialog::accept);
    refill();
}

QString ClassSearch::ask(const TaskSession& session, qsizetype images, QWidget* parent)
{
    ClassSearch dialog(session, parent);
    dialog.setWindowTitle(images == 0 ? tr("Add a class")
                                      : tr("The class of ") + countText(images, tr("image")));
    const QListWidgetItem* chosen =
        dialog.exec() == Accepted ? dialog.m_matches->currentItem() : nullptr;
    return chosen == nullptr ? QString() : chosen->data(Qt::UserRole).toString();
}

void ClassSearch::refill()
{
    const QString typed = m_text->text().simplified();
    QStringList names = (m_classes + m_concepts).filter(typed, Qt::CaseInsensitive);
    const auto isTyped = [&](const QString& name) {
        return name.compare(typed, Qt::CaseInsensitive) == 0;
    };
    std::ranges::stable_partition(
        names, [&](const QString& name) { return name.startsWith(typed, Qt::CaseInsensitive); });
    std::ranges::stable_partition(names, isTyped);

    m_matches->clear();
    const auto add = [this](const QString& text, const QString& name) {
        (new QListWidgetItem(text, m_matches))->setData(Qt::UserRole, name);
    };
    for (const QString& name : std::as_const(names)) {
        add(m_classes.contains(name) ? name : name + tr(" (a concept from Find, with its labels)"),
            name);
    }
    if (!typed.isEmpty() && std::ranges::none_of(names, isTyped)) {
        add(tr("New class “%1”").arg(typed), typed);
    }
    m_matches->setCurrentRow(0);
}

void ClassSearch::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
        const int row = m_matches->currentRow() + (event->key() == Qt::Key_Up ? -1 : 1);
        m_matches->setCurrentRow(std::max(0, std::min(row, m_matches->count() - 1)));
    } else {
        QDialog::keyPressEvent(event);
    }
}

} // namespace kindred
