#include "ui/sources/orphansdialog.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"
#include "ui/charts/look.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QTreeWidget>

namespace kindred {
namespace {

QTreeWidget* tableOf(const QList<StoredLabel>& orphans, const QList<NamedTask>& tasks)
{
    auto* table = new QTreeWidget;
    table->setObjectName("orphans");
    table->setAccessibleName(tr("Labels set aside"));
    table->setRootIsDecorated(false);
    table->setTextElideMode(Qt::ElideLeft);
    table->setHeaderLabels({tr("Label"), tr("Under"), tr("Where the picture was")});
    for (const StoredLabel& label : orphans) {
        const auto own = std::ranges::find(tasks, label.taskId, &NamedTask::taskId);
        table->addTopLevelItem(new QTreeWidgetItem(
            {labelText(label.mark.label, taskOf(label.taskId)),
             own == tasks.end() ? defaultTaskName(label.taskId) : own->name, label.item.path()}));
    }
    table->resizeColumnToContents(0);
    return table;
}

} // namespace

OrphansDialog::OrphansDialog(TaskSession& session, QWidget* parent) : QDialog(parent)
{
    setWindowTitle(tr("Labels set aside"));
    const QList<StoredLabel> orphans = session.book().orphans();
    auto* note = plainLabel(tr(
        "Other pictures have taken these names. Nothing learns from these labels, and no export "
        "has them. Each counts again once its own picture is back in the pool, under any name."));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    const QPushButton* forget =
        buttons->addButton(tr("&Forget them…"), QDialogButtonBox::DestructiveRole);
    buttons->button(QDialogButtonBox::Close)->setDefault(true);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(note);
    layout->addWidget(
        tableOf(orphans, session.project().file().allTasks().value_or(QList<NamedTask>())));
    layout->addWidget(buttons);
    resize(760, 360);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(forget, &QPushButton::clicked, this, [this, note, &session, count = orphans.size()] {
        if (QMessageBox::question(
                this, windowTitle(), tr("Forget %1 for good?").arg(countText(count, tr("label"))),
                QMessageBox::Yes | QMessageBox::No, QMessageBox::No) == QMessageBox::Yes) {
            const auto forgotten = session.book().forgetOrphans();
            forgotten ? accept() : note->setText(messageOf(forgotten.error()));
        }
    });
}

} // namespace kindred
