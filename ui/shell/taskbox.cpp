#include "ui/shell/taskbox.h"

#include "base/errors.h"
#include "base/words.h"
#include "ui/charts/look.h"

#include <QInputDialog>
#include <QMessageBox>

using namespace Qt::StringLiterals;

namespace kindred {

TaskBox::TaskBox(TaskSession& session, Banner& banner) : m_session(&session), m_banner(&banner)
{
    setObjectName("concepts");
    setAccessibleName(u"Concept"_s);
    setFocusPolicy(Qt::TabFocus);
    setMinimumContentsLength(11);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setEnabled(false);
    connect(this, &QComboBox::activated, this, &TaskBox::choose);
    connect(&session, &TaskSession::taskChanged, this, &TaskBox::refresh);
    connect(&session, &TaskSession::taskRenamed, this, &TaskBox::refresh);
}

QString TaskBox::noun() const
{
    return m_session->task() == Task::Find ? u"concept"_s : u"reference"_s;
}

void TaskBox::refresh()
{
    clear();
    const auto tasks = m_session->siblings();
    if (!tasks) {
        m_banner->add(messageOf(tasks.error()));
    }
    for (const auto& [taskId, name] : tasks.value_or(QList<NamedTask>())) {
        addItem(name, std::to_underlying(taskId));
    }
    insertSeparator(count());
    addItems({u"New…"_s, u"Rename…"_s, u"Delete…"_s});
    setCurrentIndex(findData(std::to_underlying(m_session->taskId())));
    setAccessibleName(capitalized(noun()));
    setToolTip(plainTip(u"Each %1 has its own labels and runs."_s.arg(noun())));
    setEnabled(true);
}

void TaskBox::choose(int index)
{
    const QVariant taskId = itemData(index);
    const int fromEnd = count() - 1 - index;
    refresh();
    if (taskId.isValid()) {
        m_banner->clear();
        m_banner->check(m_session->setTaskId(static_cast<TaskId>(taskId.toInt())));
    } else {
        std::invoke(std::array{&TaskBox::remove, &TaskBox::rename, &TaskBox::add}.at(fromEnd),
                    this);
    }
}

void TaskBox::goToNext()
{
    choose(itemData(currentIndex() + 1).isValid() ? currentIndex() + 1 : 0);
}

void TaskBox::add()
{
    bool accepted = false;
    const QString name =
        QInputDialog::getText(window(), u"New "_s + noun(),
                              m_session->task() == Task::Find ? u"What else are you looking for?"_s
                                                              : u"What is this reference called?"_s,
                              QLineEdit::Normal, {}, &accepted);
    if (accepted) {
        m_banner->check(m_session->addTask(name));
    }
}

void TaskBox::rename()
{
    bool accepted = false;
    const QString name = QInputDialog::getText(window(), u"Rename the "_s + noun(), u"Name"_s,
                                               QLineEdit::Normal, currentText(), &accepted);
    if (accepted) {
        m_banner->check(m_session->renameTask(name));
    }
}

void TaskBox::remove()
{
    if (!itemData(1).isValid()) {
        m_banner->add(u"A project keeps at least one %1. Add another first."_s.arg(noun()));
        return;
    }
    QMessageBox question(QMessageBox::Warning, u"Delete the "_s + noun(),
                         u"Delete “%1” for good, with its %2 and %3? No image is deleted."_s.arg(
                             currentText(), countText(m_session->book().marks().size(), u"label"_s),
                             countText(m_session->runs().history().size(), u"run"_s)),
                         QMessageBox::Yes | QMessageBox::No, window());
    question.setTextFormat(Qt::PlainText);
    question.setDefaultButton(QMessageBox::No);
    if (question.exec() == QMessageBox::Yes) {
        m_banner->check(m_session->deleteTask());
    }
}

} // namespace kindred
