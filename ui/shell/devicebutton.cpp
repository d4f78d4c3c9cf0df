#include "ui/shell/devicebutton.h"

#include "base/errors.h"
#include "base/translation.h"

#include <QMenu>
#include <QSettings>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kDeviceKey = "device"_L1;

QString chosenName()
{
    return QSettings().value(kDeviceKey, u"auto"_s).toString();
}

QString noGpuText()
{
    return tr("Kindred finds no GPU that it can use, and stays on the CPU. A GPU needs an NVIDIA "
              "card and the CUDA build of Kindred.");
}

} // namespace

DeviceButton::DeviceButton(TaskSession& session, Banner& banner) : m_session(&session)
{
    setObjectName("device");
    setToolTip(tr("Choose the device that does the work."));
    setPopupMode(InstantPopup);
    auto* menu = new QMenu(this);
    setMenu(menu);
    const QList<std::pair<QString, QString>> choices{
        {u"auto"_s, tr("&Automatic")}, {u"cpu"_s, tr("&CPU")}, {u"cuda"_s, tr("&GPU")}};
    for (const auto& choice : choices) {
        const QString name = choice.first;
        QAction* action = menu->addAction(choice.second, this, [this, &banner, name] {
            banner.withdraw(noGpuText());
            if (banner.check(use(name))) {
                QSettings().setValue(kDeviceKey, name);
            }
        });
        action->setCheckable(true);
        connect(menu, &QMenu::aboutToShow, action,
                [action, name] { action->setChecked(name == chosenName()); });
    }
    // The GPU that was chosen may have gone since.
    if (!banner.check(use(chosenName()))) {
        QSettings().remove(kDeviceKey);
        banner.check(use(chosenName()));
    }
}

Result<> DeviceButton::use(const QString& name)
{
    const auto device = chooseDevice(name.toStdString());
    TRY(device ? m_session->setDevice(*device) : fail("%1", noGpuText()));
    setText(tr("Device: %1").arg(QString::fromStdString(describeDevice(*device))));
    return {};
}

} // namespace kindred
