#include "ui/shell/conceptbox.h"

#include "ui/charts/look.h"

#include <QInputDialog>

using namespace Qt::StringLiterals;

namespace kindred {

ConceptBox::ConceptBox(Workspace& workspace, Banner& banner)
    : m_workspace(&workspace), m_banner(&banner)
{
    setObjectName("concepts");
    setAccessibleName(u"Concept"_s);
    setToolTip(plainTip(u"What you are looking for. Each concept has its own labels and runs."_s));
    setFocusPolicy(Qt::TabFocus);
    setMinimumContentsLength(11);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setEnabled(false);
    connect(this, &QComboBox::activated, this, &ConceptBox::choose);
    connect(&workspace, &Workspace::taskChanged, this, &ConceptBox::refresh);
    connect(&workspace, &Workspace::conceptRenamed, this, &ConceptBox::refresh);
}

void ConceptBox::refresh()
{
    clear();
    const auto concepts = m_workspace->concepts();
    m_banner->check(concepts.transform([](const QList<Concept>&) {}));
    for (const auto& [taskId, name] : concepts.value_or(QList<Concept>())) {
        addItem(name, std::to_underlying(taskId));
    }
    insertSeparator(count());
    addItems({u"New…"_s, u"Rename…"_s});
    setCurrentIndex(findData(std::to_underlying(m_workspace->taskId())));
    setEnabled(m_workspace->task() == Task::Find);
}

void ConceptBox::choose(int index)
{
    const QVariant taskId = itemData(index);
    refresh();
    if (taskId.isValid()) {
        m_banner->clear();
        m_banner->check(m_workspace->setTaskId(static_cast<TaskId>(taskId.toInt())));
    } else {
        index == count() - 1 ? rename() : add();
    }
}

void ConceptBox::goToNext()
{
    choose(itemData(currentIndex() + 1).isValid() ? currentIndex() + 1 : 0);
}

void ConceptBox::add()
{
    bool accepted = false;
    const QString name =
        QInputDialog::getText(window(), u"New concept"_s, u"What else are you looking for?"_s,
                              QLineEdit::Normal, {}, &accepted);
    if (accepted) {
        m_banner->check(m_workspace->addConcept(name));
    }
}

void ConceptBox::rename()
{
    bool accepted = false;
    const QString name = QInputDialog::getText(window(), u"Rename the concept"_s, u"Name"_s,
                                               QLineEdit::Normal, currentText(), &accepted);
    if (accepted) {
        m_banner->check(m_workspace->renameConcept(name));
    }
}

} // namespace kindred
