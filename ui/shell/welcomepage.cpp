#include "ui/shell/welcomepage.h"

#include "ui/charts/look.h"
#include "ui/shell/projectactions.h"
#include "ui/shell/recent.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

using namespace Qt::StringLiterals;

namespace kindred {

WelcomePage::WelcomePage(ProjectActions& actions)
{
    constexpr qsizetype kRecentShown = 5;
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(u":/icons/kindred.svg"_s).pixmap(72));
    auto* title = new QLabel(u"Find more like your picks, or see what has drifted"_s);
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 1.9);
    title->setFont(large);
    auto* steps =
        new QLabel(u"Open a folder of images, or drop one here.\n"
                   "Find: press P on a few that you want, and the rest are ranked as you go.\n"
                   "Sort: give a few images their classes, and the rest get theirs.\n"
                   "Drift: tick the folder that you trust, then Run to check the others."_s);
    steps->setAlignment(Qt::AlignCenter);

    auto* open = new QPushButton(lineIcon(u"open"_s), u" Open a folder…"_s);
    auto* sample = new QPushButton(u"Try Find on a sample"_s);
    sample->setObjectName("sample");
    sample->setToolTip(u"2,000 Fashion-MNIST images, with 20 sandals picked"_s);
    auto* drift = new QPushButton(u"Try Drift on a sample"_s);
    drift->setObjectName("driftSample");
    drift->setToolTip(u"850 Fashion-MNIST images, some of them blurred or noisy"_s);
    connect(open, &QPushButton::clicked, &actions, &ProjectActions::chooseFolderToOpen);
    connect(sample, &QPushButton::clicked, &actions,
            [&actions] { actions.openSample(Task::Find); });
    connect(drift, &QPushButton::clicked, &actions,
            [&actions] { actions.openSample(Task::Drift); });
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    for (QPushButton* button : {open, sample, drift}) {
        button->setMinimumSize(170, 36);
        button->setAutoDefault(true);
        buttons->addWidget(button);
    }
    buttons->addStretch();

    auto* layout = new QVBoxLayout(this);
    layout->addStretch(2);
    for (QLabel* label : {logo, title, steps}) {
        layout->addWidget(label, 0, Qt::AlignHCenter);
        layout->addSpacing(10);
    }
    layout->addLayout(buttons);
    layout->addSpacing(20);
    const QStringList recent = recentProjects().mid(0, kRecentShown);
    if (!recent.isEmpty()) {
        auto* heading = new QLabel(u"Recent projects"_s);
        heading->setForegroundRole(QPalette::PlaceholderText);
        layout->addWidget(heading, 0, Qt::AlignHCenter);
    }
    for (const QString& path : recent) {
        auto* button = new QPushButton(projectTitle(path).replace(u'&', u"&&"_s));
        button->setFlat(true);
        button->setToolTip(plainTip(path));
        connect(button, &QPushButton::clicked, &actions, [&actions, path] { actions.open(path); });
        layout->addWidget(button, 0, Qt::AlignHCenter);
    }
    layout->addStretch(3);
    setFocusProxy(open);
}

} // namespace kindred
