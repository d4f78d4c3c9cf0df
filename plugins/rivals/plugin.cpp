#include "methods/methodplugin.h"
#include "rivals/rivals.h"

namespace kindred {

class RivalsPlugin : public QObject, public MethodPlugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID KINDRED_METHOD_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(kindred::MethodPlugin)

public:
    std::vector<std::shared_ptr<const Method>> methods() const override { return rivalMethods(); }
};

} // namespace kindred

#include "plugin.moc"
