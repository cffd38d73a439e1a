<?php
// These call other hosts, or are for the wiki's own developers.
foreach (['extension', 'popularity', 'authad', 'authldap', 'authpdo', 'testing'] as $name) {
    $plugins[$name] = 0;
}
