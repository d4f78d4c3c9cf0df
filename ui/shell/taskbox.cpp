#include "ui/shell/taskbox.h"

#include "base/errors.h"
#include "base/words.h"
#include "ui/charts/look.h"
#include "ui/classes/classsearch.h"

#include <QInputDialog>
#include <QMessageBox>

namespace kindred {

TaskBox::TaskBox(TaskSession& session, Labeler& labeler, Banner& banner)
    : m_session(&session), m_labeler(&labeler), m_banner(&banner)
{
    setObjectName("concepts");
    setAccessibleName(tr("Concept"));
    setFocusPolicy(Qt::TabFocus);
    setMinimumContentsLength(11);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setEnabled(false);

    connect(this, &QComboBox::activated, this, &TaskBox::choose);
    connect(&session, &TaskSession::taskChanged, this, &TaskBox::refresh);
    connect(&session, &TaskSession::classesChanged, this, &TaskBox::refresh);
    connect(&session, &TaskSession::taskRenamed, this, &TaskBox::refresh);
}

QString TaskBox::noun() const
{
    if (m_session->sorts()) {
        return tr("class");
    }
    return m_session->task() == Task::Find ? tr("concept") : tr("reference");
}

Result<QList<NamedTask>> TaskBox::choices() const
{
    QList<NamedTask> classes;
    for (const ClassLabels& one : m_session->book().classes().classes) {
        classes << NamedTask{one.taskId, one.name};
    }
    return m_session->sorts() ? classes : m_session->siblings();
}

void TaskBox::refresh()
{
    clear();
    setPlaceholderText(tr("No class yet"));
    const auto tasks = choices();
    if (!tasks) {
        m_banner->add(messageOf(tasks.error()));
    }
    for (const auto& [taskId, name] : tasks.value_or(QList<NamedTask>())) {
        addItem(name, std::to_underlying(taskId));
    }
    insertSeparator(count());
    addItems({tr("New…"), tr("Rename…"), m_session->sorts() ? tr("Remove") : tr("Delete…")});
    setCurrentIndex(findData(std::to_underlying(m_session->book().focus())));
    setAccessibleName(capitalized(noun()));
    setToolTip(plainTip(m_session->sorts()
                            ? tr("The class that the tabs after Ask are about.")
                            : tr("Each %1 has its own labels and runs.").arg(noun())));
    setEnabled(true);
}

void TaskBox::choose(int index)
{
    const QVariant taskId = itemData(index);
    const int fromEnd = count() - 1 - index;
    refresh();
    if (taskId.isValid()) {
        m_banner->clear();
        const auto chosen = static_cast<TaskId>(taskId.toInt());
        m_banner->check(m_session->sorts() ? m_session->setFocus(chosen)
                                           : m_session->setTaskId(chosen));
    } else {
        std::invoke(std::array{&TaskBox::remove, &TaskBox::rename, &TaskBox::add}.at(fromEnd),
                    this);
    }
}

void TaskBox::goToNext()
{
    if (currentIndex() < 0) {
        return;
    }
    choose(itemData(currentIndex() + 1).isValid() ? currentIndex() + 1 : 0);
}

void TaskBox::add()
{
    if (m_session->sorts()) {
        const QString name = ClassSearch::ask(*m_session, 0, window());
        if (!name.isEmpty()) {
            m_labeler->addClasses({name}, [&] {
                const SortLabels& labels = m_session->book().classes();
                m_banner->check(m_session->setFocus(labels.classes[labels.indexOf(name)].taskId));
            });
        }
        return;
    }
    bool accepted = false;
    const QString name = QInputDialog::getText(window(), tr("New ") + noun(),
                                               m_session->task() == Task::Find
                                                   ? tr("What else are you looking for?")
                                                   : tr("What is this reference called?"),
                                               QLineEdit::Normal, {}, &accepted);
    if (accepted) {
        m_banner->check(m_session->addTask(name));
    }
}

void TaskBox::rename()
{
    bool accepted = false;
    const QString name = QInputDialog::getText(window(), tr("Rename the ") + noun(), tr("Name"),
                                               QLineEdit::Normal, currentText(), &accepted);
    if (accepted) {
        m_banner->check(m_session->renameTask(name));
    }
}

void TaskBox::remove()
{
    if (m_session->sorts()) {
        const QString name = m_session->focusName();
        if (m_labeler->removeClass()) {
            m_banner->add(tr("“%1” is no longer a class. It stays a concept in Find with its "
                             "labels, and Ctrl+Z or K brings it back.")
                              .arg(name));
        }
        return;
    }
    if (!itemData(1).isValid()) {
        m_banner->add(tr("A project keeps at least one %1. Add another first.").arg(noun()));
        return;
    }
    QMessageBox question(QMessageBox::Warning, tr("Delete the ") + noun(),
                         tr("Delete “%1” for good, with its %2 and %3? No image is deleted.")
                             .arg(currentText(),
                                  countText(m_session->book().marks().size(), tr("label")),
                                  countText(m_session->runs().history().size(), tr("run"))),
                         QMessageBox::Yes | QMessageBox::No, window());
    question.setTextFormat(Qt::PlainText);
    question.setDefaultButton(QMessageBox::No);
    if (question.exec() == QMessageBox::Yes) {
        m_banner->check(m_session->deleteTask());
    }
}

} // namespace kindred
